import { h, setAttribute } from "./dom.js";

/** A row of tabs, and the panes that they show. */
export class Tabs {
  current = "";

  /**
   * @param {string} label
   * @param {Record<string, HTMLElement>} contents By the tab's name.
   * @param {() => void} changed
   */
  constructor(label, contents, changed) {
    this.changed = changed;
    this.tabs = Object.entries(contents).map(([name, content]) => {
      const id = `${label}-${name}`.toLowerCase();
      return {
        name,
        button: h("button", { role: "tab", id, "aria-controls": `${id}-pane`, onclick: () => this.open(name) }, name),
        pane: h("div", { class: "pane", role: "tabpanel", id: `${id}-pane`, "aria-labelledby": id }, content),
      };
    });
    this.list = h("div", { role: "tablist", "aria-label": label, onkeydown: (event) => this.#type(event) }, ...this.tabs.map((tab) => tab.button));
    this.panes = this.tabs.map((tab) => tab.pane);
    this.#mark(this.tabs[0].name);
  }

  /** @param {string} name */
  open(name) {
    this.#mark(name);
    this.changed();
  }

  focus() {
    this.tabs.find((tab) => tab.name === this.current)?.button.focus();
  }

  /** @param {string} current */
  #mark(current) {
    this.current = current;
    for (const { name, button, pane } of this.tabs) {
      setAttribute(button, "aria-selected", String(name === current));
      button.tabIndex = name === current ? 0 : -1;
      pane.hidden = name !== current;
    }
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const at = this.tabs.findIndex((tab) => tab.name === this.current);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % this.tabs.length, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    this.open(this.tabs.at(to)?.name ?? this.current);
    this.focus();
  }
}
