// Whom a neuron hears from and sends to: the graph's arrows, in words.

import { h, KeyedList, setText } from "./dom.js";
import { byName, compact, groupName, shortID, whole } from "./format.js";
import { spotKey } from "./model.js";

/** @import {Actions, Flow, Neuron, Picture, Spot} from "./types.js" */
/** @typedef {{flow: Flow, other: Spot, neuron?: Neuron}} Row */

const maxRows = 100;

export class Flows {
  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    const senders = h("ul", { "data-empty": "Nobody yet." }), receivers = h("ul", { "data-empty": "Nobody yet." });
    this.element = h("div", { class: "flows" }, h("h3", {}, "Hears from"), senders, h("h3", {}, "Sends to"), receivers);
    const rowsOf = (/** @type {Element} */ list) => new KeyedList(list, (/** @type {Row} */ row) => row.flow.key, () => this.#makeRow());
    this.senders = rowsOf(senders);
    this.receivers = rowsOf(receivers);
  }

  /**
   * @param {Picture} picture
   * @param {string} key
   */
  show({ flows, neurons }, key) {
    /** @type {(near: "from" | "to", far: "from" | "to") => Row[]} */
    const rows = (near, far) => flows.filter((flow) => spotKey(flow[near]) === key)
      .sort((a, b) => b.messages - a.messages).slice(0, maxRows).sort((a, b) => byName(a.key, b.key))
      .map((flow) => ({ flow, other: flow[far], neuron: neurons.get(spotKey(flow[far])) }));
    this.senders.update(rows("to", "from"));
    this.receivers.update(rows("from", "to"));
  }

  #makeRow() {
    /** @type {Neuron | undefined} */
    let target;
    const name = h("button", { class: "link", onclick: () => target && this.actions.select(target, true) });
    const where = h("small"), figures = h("span", { class: "number" });
    const update = (/** @type {Row} */ { flow, other, neuron }) => {
      target = neuron;
      name.disabled = !neuron;
      setText(name, other.path || "not a neuron");
      setText(where, other.world ? `world ${shortID(other.world)}` : [this.actions.nodeName(other.node), other.path && groupName(other.group)].filter(Boolean).join(" · "));
      setText(figures, `${compact(flow.rate)}/s · ${whole(flow.messages)} in all`);
    };
    return { element: h("li", {}, h("div", {}, name, where), figures), update };
  }
}
