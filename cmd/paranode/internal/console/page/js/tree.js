// A JSON value as a tree that keeps its open branches while the value changes.

import { h, KeyedList, setAttribute, setText } from "./dom.js";
import { byName, count, whole } from "./format.js";

/** @typedef {[name: string, value: unknown]} Entry */

/** A table shows this many entries, and as many more at each request. */
const batch = 100;

/** @type {(value: unknown) => value is object} */
const isTable = (value) => typeof value === "object" && value !== null;

/** The entries of one table. */
export class Tree {
  #glosses;
  #entries = h("ul");
  #more = h("button", { class: "link", hidden: true, onclick: () => { this.#limit += batch; this.show(this.#value); } });
  element = h("div", { class: "tree" }, this.#entries, this.#more);
  /** @type {KeyedList<Entry>} */
  #list = new KeyedList(this.#entries, ([name, value]) => `${isTable(value)} ${name}`, (entry) => (isTable(entry[1]) ? branch(entry[0], this.#glosses.get(entry[0])) : leaf(entry[0])));
  #limit = batch;
  /** @type {unknown} */
  #value;

  /** @param {Map<string, string>} [glosses] What to say beside the tables of those names. */
  constructor(glosses = new Map()) {
    this.#glosses = glosses;
  }

  /** @param {unknown} value */
  show(value) {
    this.#value = value;
    /** @type {Entry[]} */
    const entries = Array.isArray(value) ? value.map((each, i) => [String(i + 1), each])
      : Object.entries(isTable(value) ? value : {}).sort(([a], [b]) => byName(a, b));
    this.#list.update(entries.slice(0, this.#limit));
    this.#more.hidden = entries.length <= this.#limit;
    setText(this.#more, `Show more of the other ${whole(entries.length - this.#limit)}`);
  }
}

/** @param {string} name */
function leaf(name) {
  const text = h("span");
  return {
    element: h("li", { class: "leaf" }, h("span", { class: "key" }, name), text),
    update(/** @type {Entry} */ [, value]) {
      setAttribute(text, "class", typeof value === "boolean" ? "keyword" : typeof value);
      setText(text, typeof value === "string" ? `"${value}"` : String(value ?? "nil"));
    },
  };
}

/**
 * @param {string} name
 * @param {string} [gloss]
 */
function branch(name, gloss) {
  const size = h("span", { class: "faint" }), inside = new Tree();
  /** @type {unknown} */
  let table;
  const details = h("details", { ontoggle: () => inside.show(table) }, h("summary", {}, h("span", { class: "key" }, name), size), inside.element);
  return {
    element: h("li", {}, details),
    update(/** @type {Entry} */ [, value]) {
      table = value;
      setText(size, count(Object.keys(Object(value)).length, Array.isArray(value) ? "item" : "field") + (gloss ? `, ${gloss}` : ""));
      if (details.open) inside.show(value);
    },
  };
}
