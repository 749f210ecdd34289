// A script, with line numbers.

import { h } from "./dom.js";

/** Colouring a longer script would take longer than it is worth. */
const maxColoured = 200_000;

const keywords = "and|break|do|else|elseif|end|false|for|function|if|in|local|nil|not|or|repeat|return|then|true|until|while";
const tokens = new RegExp([
  String.raw`(?<comment>--\[(?<a>=*)\[[^]*?(?:\]\k<a>\]|$)|--.*)`,
  String.raw`(?<string>\[(?<b>=*)\[[^]*?(?:\]\k<b>\]|$)|"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?)`,
  String.raw`(?<keyword>\b(?:${keywords})\b)`,
  String.raw`(?<number>\b\d[\w.]*)`,
].join("|"), "g");

export class Source {
  element = h("div", { class: "source", tabindex: 0, role: "region", "aria-label": "Source" });
  /** @type {string | undefined} */
  #text;
  /** The line to go to, once there is text. */
  #wanted = 0;

  clear() {
    [this.#text, this.#wanted] = [undefined, 0];
    this.element.replaceChildren();
  }

  /** @param {string} text */
  show(text) {
    if (text === this.#text) return;
    this.#text = text;
    this.element.replaceChildren(numbered(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n").replace(/\n$/, "")));
    this.goTo(this.#wanted);
  }

  /** @param {number} number */
  goTo(number) {
    this.#wanted = this.#text === undefined ? number : 0;
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const line = this.element.firstElementChild?.children[number - 1];
    line?.setAttribute("aria-current", "true");
    line?.scrollIntoView({ block: "center", inline: "start" });
  }
}

/** @param {string} text */
function numbered(text) {
  const lines = h("ol");
  let line = lines.appendChild(h("li"));
  const write = (/** @type {string} */ run, kind = "") => run.split("\n").forEach((part, i) => {
    if (i > 0) line = lines.appendChild(h("li"));
    if (part) line.append(kind ? h("span", { class: kind }, part) : part);
  });
  let written = 0;
  for (const match of text.length > maxColoured ? [] : text.matchAll(tokens)) {
    write(text.slice(written, match.index));
    write(match[0], ["comment", "string", "keyword", "number"].find((kind) => match.groups?.[kind]));
    written = match.index + match[0].length;
  }
  write(text.slice(written));
  return lines;
}
