import { h } from "./dom.js";

/**
 * Asks where something is to move: to one of the options, or to a name that is typed.
 * @param {string} title
 * @param {{value: string, label: string, hint: string}[]} options
 * @param {string} otherLabel
 * @returns {Promise<string | undefined>} Undefined if the user thinks better of it.
 */
export function choose(title, options, otherLabel) {
  const radios = options.map((_, i) => h("input", { type: "radio", name: "to", checked: i === 0 }));
  const other = h("input", { type: "radio", name: "to", checked: options.length === 0, hidden: options.length === 0 });
  const typed = h("input", {
    type: "text", "aria-label": otherLabel, autocomplete: "off", spellcheck: "false", pattern: ".*\\S.*", required: other.checked,
    oninput: () => (other.checked = true),
  });
  const form = h("form", { onchange: () => (typed.required = other.checked) },
    h("fieldset", {}, h("legend", { id: "dialog-title" }, title),
      ...options.map(({ label, hint }, i) => h("label", {}, radios[i], h("span", {}, label), h("small", {}, hint))),
      h("label", {}, other, h("span", {}, otherLabel)), typed),
    h("p", { class: "faint" }, "This rewrites paranode.toml, and publishes the folder as a new release."),
    h("div", { class: "buttons" },
      h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      h("button", { class: "primary" }, "Move")));
  const dialog = h("dialog", { "aria-labelledby": "dialog-title" }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      resolve(other.checked ? typed.value.trim() : options[radios.findIndex((radio) => radio.checked)].value);
      dialog.close();
    });
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(undefined);
    });
  });
}
