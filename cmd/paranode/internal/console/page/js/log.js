// Lines that scripts have printed, their errors, and players' talk.

import { h } from "./dom.js";
import { groupName } from "./format.js";

/** @import {Actions, LogLine} from "./types.js" */

/** The page keeps this many lines, and drops the oldest. */
const maxLines = 1000;

export class Log {
  /** The sequence number of the last line. */
  after = 0;
  #lines = h("div", { class: "lines", role: "log", tabindex: 0, "data-empty": "Nothing has been logged." });
  #following = true;

  /**
   * @param {string} label
   * @param {Actions} actions
   */
  constructor(label, actions) {
    this.actions = actions;
    this.#lines.ariaLabel = label;
    this.element = h("div", { class: "log" }, this.#lines);
    this.#lines.addEventListener("scroll", () => {
      this.#following = this.#lines.scrollHeight - this.#lines.scrollTop - this.#lines.clientHeight < 8;
    });
    new ResizeObserver(() => this.#follow()).observe(this.#lines);
  }

  /** Adds boxes that hide each kind of line. */
  withFilters() {
    const filter = (/** @type {string} */ kind, /** @type {string} */ label) =>
      h("label", {}, h("input", { type: "checkbox", checked: true, onchange: () => this.#lines.classList.toggle(`no-${kind}`) }), label);
    this.element.prepend(h("div", { class: "toolbar", role: "group", "aria-label": "Kinds of line" },
      filter("print", "Prints"), filter("log", "Logs"), filter("error", "Errors"), filter("chat", "Chat")));
    return this;
  }

  clear() {
    [this.after, this.#following] = [0, true];
    this.#lines.replaceChildren();
  }

  /** @param {?LogLine[]} lines */
  add(lines) {
    const fresh = (lines ?? []).filter((line) => line.seq > this.after).slice(-maxLines);
    if (fresh.length === 0) return;
    this.after = fresh[fresh.length - 1].seq;
    this.#lines.append(...fresh.map((line) => this.#draw(line)));
    for (let extra = this.#lines.childElementCount - maxLines; extra > 0; extra--) this.#lines.firstElementChild?.remove();
    this.#follow();
  }

  #follow() {
    if (this.#following) this.#lines.scrollTop = this.#lines.scrollHeight;
  }

  /** @param {LogLine} line */
  #draw({ time, kind, node, group, path, line, nick, manner = "say", text }) {
    const place = line ? `${path}:${line}` : path;
    // Only errors are stops for Tab, or a long log would be a trap.
    const origin = path
      ? h("button", { class: "link origin", tabindex: kind === "error" ? 0 : -1, onclick: () => this.actions.openSource({ node, group, path }, line) }, place)
      : h("b", { class: "origin" }, nick, manner !== "say" && h("small", {}, ` (${manner})`));
    return h("div", { class: "line", "data-kind": kind, title: `${this.actions.nodeName(node)} · ${groupName(group)}` },
      h("time", { datetime: time }, new Date(time).toTimeString().slice(0, 8)), origin,
      h("span", { class: "text" }, text.startsWith(`${place}: `) ? text.slice(`${place}: `.length) : text));
  }
}
