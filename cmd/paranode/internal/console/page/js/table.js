// A table that sorts by any column, and shows a page at a time.

import { h, KeyedList, setAttribute, setText } from "./dom.js";
import { byName, whole } from "./format.js";

/**
 * A column of numbers has a `format`.
 * @template Row
 * @typedef {{title: string, value: (row: Row) => string | number, format?: (n: number, row: Row) => string, width?: string, alarm?: boolean}} Column
 */

const pageSize = 100;

/** @template Row */
export class Table {
  /** @type {Row[]} */
  #rows = [];
  #sortBy = 0;
  #descending = false;
  #page = 0;
  #selected = "";
  #body = h("tbody");
  #range = h("span");
  #previous = h("button", { onclick: () => this.#turn(-1) }, "Previous");
  #next = h("button", { onclick: () => this.#turn(1) }, "Next");

  /**
   * @param {object} options
   * @param {string} options.label
   * @param {string} options.empty What to say when there are no rows.
   * @param {Column<Row>[]} options.columns
   * @param {(row: Row) => string} options.keyOf
   * @param {(row: Row, byKeyboard: boolean) => void} [options.choose]
   */
  constructor(options) {
    this.options = options;
    this.headings = options.columns.map(({ title, format, width = "" }, i) => {
      const heading = h("th", { scope: "col", class: format && "number" }, h("button", { onclick: () => this.#sort(i) }, title));
      heading.style.width = width;
      return heading;
    });
    this.list = new KeyedList(this.#body, options.keyOf, (row) => this.#makeRow(row));
    this.element = h("div", { class: "table" },
      h("table", { "aria-label": options.label }, h("thead", {}, h("tr", {}, ...this.headings)), this.#body),
      h("footer", {}, this.#range, this.#previous, this.#next));
    this.#body.addEventListener("keydown", (event) => this.#type(event));
    this.#body.addEventListener("focusin", () => this.#keepOneTabStop());
  }

  /** @param {Row[]} rows */
  show(rows, selected = this.#selected) {
    [this.#rows, this.#selected] = [rows, selected];
    const { value } = this.options.columns[this.#sortBy];
    const sorted = rows.toSorted((p, q) => {
      const a = value(p), b = value(q);
      return (typeof a === "number" && typeof b === "number" ? a - b : byName(String(a), String(b))) * (this.#descending ? -1 : 1);
    });
    const pages = Math.max(1, Math.ceil(rows.length / pageSize));
    this.#page = Math.max(0, Math.min(this.#page, pages - 1));
    const first = this.#page * pageSize, shown = sorted.slice(first, first + pageSize);
    this.list.update(shown);
    this.#keepOneTabStop();
    this.headings.forEach((heading, i) => setAttribute(heading, "aria-sort", i === this.#sortBy && (this.#descending ? "descending" : "ascending")));
    setText(this.#range, !rows.length ? this.options.empty : pages > 1 ? `${whole(first + 1)}–${whole(first + shown.length)} of ${whole(rows.length)}` : "");
    this.#previous.hidden = this.#next.hidden = pages === 1;
    // Not `disabled`, which would drop the focus at the last page.
    setAttribute(this.#previous, "aria-disabled", String(this.#page === 0));
    setAttribute(this.#next, "aria-disabled", String(this.#page === pages - 1));
  }

  /** Gives the keyboard to a row. */
  focus(key = "") {
    (this.list.parts.get(key)?.element ?? this.#body).querySelector("button")?.focus();
  }

  /** @param {Row} row */
  #makeRow(row) {
    const { columns, choose, keyOf } = this.options;
    const cells = columns.map(({ format }) => h("td", { class: format && "number" }));
    const texts = cells.map((cell, i) => (i === 0 && choose ? cell.appendChild(h("button", { tabindex: -1 })) : cell));
    const element = h("tr", { onclick: choose && ((event) => choose(row, event.detail === 0)) }, ...cells);
    return {
      element,
      update: (/** @type {Row} */ next) => {
        row = next;
        setAttribute(element, "aria-current", keyOf(row) === this.#selected && "true");
        columns.forEach(({ value, format, alarm }, i) => {
          const content = value(row);
          setText(texts[i], format ? format(Number(content), row) : String(content));
          if (format) setAttribute(cells[i], "data-tone", content === 0 ? "zero" : alarm && "alarm");
          else setAttribute(cells[i], "title", content);
        });
      },
    };
  }

  #keepOneTabStop() {
    const buttons = [...this.#body.querySelectorAll("button")];
    const stop = buttons.find((button) => button === document.activeElement) ?? buttons.find((button) => button.tabIndex === 0) ?? buttons[0];
    for (const button of buttons) setAttribute(button, "tabindex", button === stop ? 0 : -1);
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const row = event.target instanceof Element ? event.target.closest("tr") : null;
    const to = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling, Home: this.#body.firstElementChild, End: this.#body.lastElementChild }[event.key];
    if (!to) return;
    event.preventDefault();
    to.querySelector("button")?.focus();
  }

  /** @param {number} column */
  #sort(column) {
    // Of figures, the largest are wanted first.
    this.#descending = column === this.#sortBy ? !this.#descending : !!this.options.columns[column].format;
    [this.#sortBy, this.#page] = [column, 0];
    this.show(this.#rows);
  }

  /** @param {number} pages */
  #turn(pages) {
    this.#page += pages;
    this.show(this.#rows);
  }
}
