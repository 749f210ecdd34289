// What stands beside the graph while no neuron is chosen: the world, and how to get about.

import { h, KeyedList, setText } from "./dom.js";
import { FigureRow } from "./figures.js";
import { compact, count, groupName, worldName } from "./format.js";
import { total } from "./model.js";

/** @import {Actions, Neuron, Picture, World} from "./types.js" */

const maxFailing = 5;
const keys = [
  ["↑ ↓", "Go from neuron to neuron"], ["← →", "Go out and in; fold and unfold"], ["Enter", "Open a neuron"], ["Esc", "Close it"],
  ["M", "Move a file or a group, as dragging does"], ["/", "Search"], ["+ − 0", "Zoom, and fit"], ["Shift ↑↓←→", "Pan"],
];

export class Summary {
  #title = h("h2");
  #size = h("p", { class: "faint" });
  #figures = new FigureRow();
  #link = h("dd");
  #release = h("dd");
  #folder = h("dd");
  #failing = h("ul");
  #failures = h("div", { class: "flows" }, h("h3", {}, "Most errors"), this.#failing);
  element = h("section", { class: "panel summary", "aria-label": "World" },
    h("header", {}, h("div", {}, this.#title, this.#size)), this.#figures.element, this.#failures,
    h("dl", { class: "facts" }, h("dt", {}, "Link"), this.#link, h("dt", {}, "Release"), this.#release, h("dt", {}, "Folder"), this.#folder),
    h("h3", {}, "Keys"),
    h("dl", { class: "keys", id: "graph-keys" }, ...keys.flatMap(([key, does]) => [h("dt", {}, ...key.split(" ").map((cap) => h("kbd", {}, cap))), h("dd", {}, does)])));

  /** @param {Actions} actions */
  constructor(actions) {
    this.list = new KeyedList(this.#failing, (/** @type {Neuron} */ neuron) => neuron.key, (neuron) => {
      const errors = h("span", { class: "badge bad" });
      const name = h("button", { class: "link", onclick: () => actions.select(neuron, true) }, neuron.path);
      return {
        element: h("li", {}, h("div", {}, name, h("small", {}, `${actions.nodeName(neuron.node)} · ${groupName(neuron.group)}`)), errors),
        update: (now) => setText(errors, compact(now.errors)),
      };
    });
  }

  /**
   * @param {World | undefined} world
   * @param {Picture} picture
   */
  show(world, { nodes, neurons }) {
    const all = [...neurons.values()], running = nodes.filter((node) => node.id && node.groups.length);
    const groups = new Set(nodes.flatMap((node) => node.groups.map((each) => each.group)));
    const failing = all.filter((neuron) => neuron.errors).sort((a, b) => b.errors - a.errors).slice(0, maxFailing);
    setText(this.#title, world ? worldName(world) : "No world");
    setText(this.#size, `${count(all.length, "neuron")} in ${count(groups.size, "group")} on ${count(running.length, "node")}`);
    this.#figures.show(total(all));
    this.list.update(failing);
    this.#failures.hidden = failing.length === 0;
    setText(this.#link, world?.link || "–");
    setText(this.#release, world?.release || "–");
    setText(this.#folder, world ? world.folder || "None on this node, so it cannot be redeployed from here." : "–");
  }
}
