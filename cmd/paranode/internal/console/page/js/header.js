// The bar at the top: which world, what to look for, and whether the node answers.

import { Locked, reason, Unreachable } from "./api.js";
import { h, KeyedList, notice, setAttribute, setText } from "./dom.js";
import { shortID, worldName } from "./format.js";

/** @import {World} from "./types.js" */

export class Header {
  #worlds = h("select", { "aria-label": "World" });
  #connection = h("span", { class: "connection" }, "Connecting");
  search = h("input", { type: "search", placeholder: "Search neurons", "aria-label": "Search neurons", "aria-keyshortcuts": "/", spellcheck: "false" });
  banner = notice("alert");
  /** @type {KeyedList<World>} */
  #options = new KeyedList(this.#worlds, (world) => world.name, ({ name }) => {
    const element = h("option", { value: name });
    return { element, update: (world) => setText(element, `${worldName(world)} (${shortID(name)})`) };
  });

  /**
   * @param {HTMLElement} tabs
   * @param {(world: string) => void} chooseWorld
   */
  constructor(tabs, chooseWorld) {
    this.#worlds.addEventListener("change", () => chooseWorld(this.#worlds.value));
    this.element = h("header", { class: "top" },
      h("h1", {}, h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }), "Paranode"), this.#worlds, tabs, this.search, this.#connection);
  }

  /**
   * @param {World[]} worlds
   * @param {string} current
   */
  showWorlds(worlds, current) {
    this.#options.update(worlds);
    this.#worlds.hidden = worlds.length === 0;
    if (this.#worlds.value !== current) this.#worlds.value = current;
  }

  /** @param {unknown} [error] Why the last poll failed, if it did. */
  showConnection(error) {
    const [state, advice] = error instanceof Locked ? ["Locked", "This link has been used, or the node has restarted. Run “paranode console” for another."]
      : error instanceof Unreachable ? ["Stopped", "The node has stopped, or does not answer. This is the last that it showed. Run “paranode console” to start again."]
      : ["Live", error ? reason(error) : ""];
    setText(this.#connection, state);
    setText(this.banner, advice);
    setAttribute(document.body, "data-connection", state.toLowerCase());
  }
}
