// What a neuron has declared that it takes, as a guide to writing it a message.

import { h } from "./dom.js";

/** @import {Declaration, Field} from "./types.js" */

/**
 * @param {Declaration} declaration
 * @param {(message: object) => void} suggest Is given a first draft, now and at each choice of request.
 */
export function declared(declaration, suggest) {
  const { about, implements: interfaces = [], requests = [], by = "request" } = declaration;
  const fields = h("dl", { class: "fields" }), purpose = h("p", { class: "faint" });
  const chooser = h("select", { "aria-label": "Request", onchange: choose }, ...requests.map(({ name }) => h("option", {}, name)));
  function choose() {
    const request = requests[chooser.selectedIndex], inputs = (request ?? declaration).inputs?.fields ?? [];
    purpose.textContent = request?.about ?? "";
    fields.replaceChildren(...inputs.flatMap((field) => [h("dt", {}, field.name), h("dd", {}, explain(field))]));
    suggest({ ...draft(inputs), ...(request && { [by]: request.name }) });
  }
  choose();
  return h("div", { class: "declared" }, about && h("p", {}, about),
    interfaces.length > 0 && h("p", { class: "faint" }, `Implements ${interfaces.join(", ")}`), requests.length > 0 && chooser, purpose, fields);
}

/** @param {Field} field */
function explain({ type = "any", required, min, max, choices, about }) {
  const facts = [type, required && "required", min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`, choices && `one of ${choices.join(", ")}`];
  return [facts.filter(Boolean).join(", "), about].filter(Boolean).join(". ");
}

/**
 * @param {Field[]} fields
 * @returns {object}
 */
function draft(fields) {
  return Object.fromEntries(fields.map((field) => [field.name, field.choices?.[0] ?? blank(field)]));
}

/** @param {Field} field */
function blank({ type, min, max = 0, fields = [] }) {
  switch (type) {
    case "number": case "integer": return min ?? Math.min(0, max);
    case "boolean": return false;
    case "list": return [];
    case "table": return draft(fields);
    default: return "";
  }
}
