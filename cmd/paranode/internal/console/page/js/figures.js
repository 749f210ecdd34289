import { h, setAttribute, setText } from "./dom.js";
import { compact } from "./format.js";

/** @import {Figures} from "./types.js" */

/** @type {[keyof Figures, string][]} */
const captions = [["inflow", "in/s"], ["outflow", "out/s"], ["queued", "queued"], ["work", "instr/s"], ["errors", "errors"]];

/** A row of the figures of a neuron, or of many. */
export class FigureRow {
  #values = captions.map(([name]) => h("dd", { "data-figure": name }));
  element = h("dl", { class: "figure-row" }, ...captions.map(([, caption], i) => h("div", {}, h("dt", {}, caption), this.#values[i])));

  /** @param {Figures | undefined} figures */
  show(figures) {
    captions.forEach(([name], i) => {
      setText(this.#values[i], figures ? compact(figures[name]) : "–");
      setAttribute(this.#values[i], "data-tone", !figures?.[name] ? "zero" : name === "errors" && "alarm");
    });
  }
}
