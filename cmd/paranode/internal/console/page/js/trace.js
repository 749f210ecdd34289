// One message and all that follows from it, as a waterfall.

import { reason, stream } from "./api.js";
import { h, KeyedList, notice, setAttribute, setText } from "./dom.js";
import { compact, count, duration, groupName } from "./format.js";

/** @import {Actions, Hop, Spot} from "./types.js" */
/** @typedef {{hop: Hop, depth: number, sent: number, span: number, hue: number}} Row */

/** There are this many colours for nodes in views.css, and this much room to indent. */
const hues = 5, maxDepth = 12;

export class Trace {
  #heading = h("h2", {}, "Trace");
  #summary = h("p", { class: "faint", role: "status" }, "Choose a neuron, write a message under Send, and press Trace to see all that follows from it.");
  #failure = notice("alert");
  #axis = h("div", { class: "axis" });
  #body = h("tbody");
  #table = h("table", { class: "waterfall", "aria-label": "Hops", hidden: true },
    h("thead", {}, h("tr", {}, h("th", {}, "Neuron"), h("th", {}, "Where"), h("th", { "aria-label": "Time" }, this.#axis), h("th", { class: "number" }, "Took"), h("th", { class: "number" }, "Instr"))),
    this.#body);
  #reply = h("pre", { class: "reply", "aria-label": "Reply" });
  element = h("div", { class: "sheet" }, this.#heading, this.#summary, this.#failure, this.#table, this.#reply);
  /** @type {KeyedList<Row>} */
  #rows = new KeyedList(this.#body, (row) => row.hop.id, () => this.#makeRow());
  #running = new AbortController();

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
  }

  /**
   * @param {string} world
   * @param {Spot} spot
   * @param {unknown} message
   * @param {boolean} wait Whether it is an ask.
   */
  async run(world, { node, group, path }, message, wait) {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    /** @type {Map<string, Hop>} */
    const hops = new Map();
    let frame = 0;
    setText(this.#heading, `Trace of a message to ${path}`);
    setText(this.#summary, "Tracing…");
    setText(this.#failure, "");
    setText(this.#reply, "");
    this.#draw([]);
    await stream("trace", { world, node, group, path, message, wait }, (hop) => {
      if (hop.reply !== undefined) setText(this.#reply, JSON.stringify(hop.reply, null, 2));
      hops.set(hop.id, hop);
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => signal.aborted || this.#draw([...hops.values()]));
    }, signal).catch((error) => signal.aborted || setText(this.#failure, reason(error)));
    if (signal.aborted) return;
    const all = [...hops.values()];
    this.#draw(all);
    setText(this.#summary, `${count(all.length, "hop")} on ${count(new Set(all.map((hop) => hop.to.node)).size, "node")}, in ${duration(end(all))}`);
  }

  /** @param {Hop[]} hops */
  #draw(hops) {
    const span = end(hops) || 1, ids = new Set(hops.map((hop) => hop.id));
    // A hop may be reported before its parent.
    const children = Map.groupBy(hops.toSorted((a, b) => a.at_ms - b.at_ms), (hop) => (hop.parent && ids.has(hop.parent) ? hop.parent : ""));
    const nodes = [...new Set(hops.map((hop) => hop.to.node))];
    /** @type {Row[]} */
    const rows = [];
    /** @type {(parent: Hop | undefined, depth: number) => void} */
    const descend = (parent, depth) => children.get(parent?.id ?? "")?.forEach((hop) => {
      rows.push({ hop, depth, span, sent: Math.min(hop.at_ms, parent ? end([parent]) : 0), hue: nodes.indexOf(hop.to.node) % hues });
      if (hop.id) descend(hop, depth + 1);
    });
    descend(undefined, 0);
    this.#rows.update(rows);
    this.#table.hidden = rows.length === 0;
    this.#axis.replaceChildren(...[0, 0.5, 1].map((part) => h("span", {}, duration(span * part))));
  }

  #makeRow() {
    /** @type {Spot} */
    let to;
    const name = h("button", { class: "link", onclick: () => this.actions.openSource(to) });
    const kind = h("span", { class: "badge" }), outcome = h("div", { class: "outcome" }), what = h("td", {}, name, kind, outcome);
    const where = h("td", { class: "where" }), took = h("td", { class: "number" }), work = h("td", { class: "number" });
    const wait = h("i", { class: "wait" }), bar = h("i", { class: "bar" }), track = h("div", { class: "track", role: "img" }, wait, bar);
    const element = h("tr", {}, what, where, h("td", {}, track), took, work);
    const update = (/** @type {Row} */ { hop, depth, sent, span, hue }) => {
      const share = (/** @type {number} */ ms) => `${(ms / span) * 100}%`, ran = hop.outcome === "ran";
      const { path } = (to = hop.to);
      setText(name, path || "the console");
      name.disabled = !path || !!hop.to.world;
      setText(kind, hop.kind === "message" ? "" : hop.kind);
      const caveats = [hop.unseen && "its node does not report", hop.cut && "not all that followed is shown"];
      setText(outcome, [!ran && (hop.error || hop.outcome), ...caveats].filter(Boolean).join("; "));
      setText(where, [this.actions.nodeName(hop.to.node), hop.to.world ? "another world" : path && groupName(hop.to.group)].filter(Boolean).join(" · "));
      setText(took, hop.took_ms ? duration(hop.took_ms) : "–");
      setText(work, hop.instructions ? compact(hop.instructions) : "–");
      setAttribute(element, "data-hue", hue);
      setAttribute(element, "data-outcome", hop.outcome);
      track.title = track.ariaLabel = `Began at ${duration(hop.at_ms)}, after ${duration(hop.at_ms - sent)} on the way`;
      what.style.setProperty("--depth", String(Math.min(depth, maxDepth)));
      Object.assign(wait.style, { left: share(sent), width: share(hop.at_ms - sent) });
      Object.assign(bar.style, { left: share(hop.at_ms), width: share(hop.took_ms) });
    };
    return { element, update };
  }
}

/** @param {Hop[]} hops */
function end(hops) {
  return hops.reduce((last, hop) => Math.max(last, hop.at_ms + hop.took_ms), 0);
}
