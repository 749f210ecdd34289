// The graph: neurons in their groups on their nodes. To the keyboard it is a tree.

import { Camera } from "./camera.js";
import { Card } from "./cards.js";
import { h, KeyedList, setAttribute, setText } from "./dom.js";
import { carry } from "./drag.js";
import { Edges } from "./edges.js";
import { count } from "./format.js";
import { follow } from "./gesture.js";
import { layOut } from "./layout.js";
import { emptyPicture, matching } from "./model.js";
import { legibleScale, Sight } from "./sight.js";

/** @import {Deployer} from "./deploy.js" */
/** @import {Item} from "./layout.js" */
/** @import {Actions, Picture} from "./types.js" */

export class Graph {
  #tree = h("div", { role: "tree", "aria-label": "Nodes, groups and neurons", "aria-describedby": "graph-keys" });
  #edges = new Edges();
  #plane = h("div", { class: "plane" }, this.#tree, ...this.#edges.elements);
  #remark = h("p", { class: "remark" });
  viewport = h("div", { class: "viewport" }, this.#plane);
  camera = new Camera(this.viewport, { least: 0.05, most: 2.5, fitted: 1.1 }, () => this.#project());
  element = h("div", { class: "graph" }, this.viewport, this.#remark, this.camera.controls());
  /** @type {KeyedList<Item, Card>} */
  #cards = new KeyedList(this.#tree, (item) => item.key, (item) => {
    const card = new Card(item, () => this.#sight);
    this.#cardOf.set(card.element, card);
    return card;
  });
  /** @type {WeakMap<Element, Card>} */
  #cardOf = new WeakMap();
  /** @type {Set<string>} */
  #opened = new Set();
  #picture = emptyPicture();
  #layout = layOut(this.#picture, () => true, this.#opened);
  #sight = new Sight(this.camera);
  #search = "";
  #selected = "";
  /** The one item that Tab stops at. @type {Item | undefined} */
  #current;
  /** What was current until it vanished, as a neuron does on its way to another node. @type {Item | undefined} */
  #missing;

  /**
   * @param {Actions} actions
   * @param {Deployer} deployer
   */
  constructor(actions, deployer) {
    this.actions = actions;
    this.deployer = deployer;
    this.viewport.addEventListener("pointerdown", (event) => this.#press(event));
    this.#tree.addEventListener("focusin", (event) => this.#makeCurrent(this.itemAt(event.target)));
    this.#tree.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#type(event)) event.preventDefault();
    });
  }

  /**
   * @param {Picture} picture
   * @param {string} search
   * @param {string} selected
   */
  show(picture, search, selected) {
    if (selected !== this.#selected) this.elementOf(this.#selected)?.removeAttribute("aria-selected");
    if (search !== this.#search || this.#picture.nodes.length === 0) this.camera.fit();
    [this.#picture, this.#search, this.#selected] = [picture, search, selected];
    this.#draw();
  }

  /** Gives the keyboard to the graph, at a neuron if it shows one by that key. */
  focus(key = "") {
    if (key) this.#missing = undefined;
    this.#goTo(this.#layout.standIns.get(key) ?? this.#current);
  }

  /** @param {EventTarget | null} target */
  itemAt(target) {
    const element = target instanceof Element && target.closest(".item");
    return element ? this.#cardOf.get(element)?.item : undefined;
  }

  /** @param {string} key */
  elementOf(key) {
    return this.#cards.parts.get(key)?.element;
  }

  #draw() {
    const hadFocus = this.#tree.contains(document.activeElement);
    const { width, height } = (this.#layout = layOut(this.#picture, matching(this.#search), this.#opened));
    this.camera.frame({ x: 0, y: 0, width, height });
    this.#paint();
    this.#makeCurrent(this.#successor());
    if (hadFocus && this.itemAt(document.activeElement)?.key !== this.#current?.key) this.focus();
  }

  #paint() {
    const layout = this.#layout, { flows, omittedPlayers } = this.#picture;
    this.#sight = new Sight(this.camera);
    this.#plane.classList.toggle("far", !this.#sight.legible);
    this.#cards.update(layout.items);
    const chosen = this.elementOf(this.#selected);
    if (chosen) setAttribute(chosen, "aria-selected", "true");
    const omitted = this.#edges.update(flows, layout, this.#selected, this.#sight);
    const found = !this.#search || layout.items.some((item) => item.level > 2);
    const undrawn = [omitted && count(omitted, "quieter edge"), omittedPlayers && count(omittedPlayers, "more player")].filter(Boolean).join(" and ");
    setText(this.#remark, found ? undrawn && `${undrawn} not drawn` : "No neuron matches.");
  }

  /** The current item in the new layout, wherever a deployment has put it. */
  #successor() {
    const was = this.#missing ?? this.#current, { standIns, items } = this.#layout;
    const moved = (/** @type {Item} */ item) =>
      (was?.kind === "neuron" && item.kind === "neuron" && item.neuron.path === was.neuron.path) ||
      (was?.kind === "group" && item.kind === "group" && item.group.group === was.group.group);
    const found = was && (standIns.get(was.key) ?? items.find(moved));
    this.#missing = found ? undefined : was;
    return found ?? (was?.parent && standIns.get(was.parent.key)) ?? items[0];
  }

  #project() {
    const { x, y, scale } = this.camera;
    this.#plane.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale})`;
    if (!this.#sight.serves(this.camera)) this.#paint();
  }

  /** @param {Item | undefined} item */
  #makeCurrent(item) {
    if (this.#current && this.#current.key !== item?.key) this.elementOf(this.#current.key)?.setAttribute("tabindex", "-1");
    const element = item && this.elementOf(item.key);
    if (element) setAttribute(element, "tabindex", 0);
    this.#current = item;
  }

  /** @param {Item | undefined} item */
  #goTo(item) {
    if (!item) return;
    this.elementOf(item.key)?.focus({ preventScroll: true });
    this.#makeCurrent(item);
    if (item.level > 2 && this.camera.scale < legibleScale) this.camera.zoom(0.8 / this.camera.scale);
    this.camera.reveal(item);
  }

  /**
   * @param {Item | undefined} item
   * @param {boolean} enter
   */
  #activate(item, enter) {
    if (item?.kind === "neuron") this.actions.select(item.neuron, enter);
    if (item?.kind !== "folder") return;
    if (!this.#opened.delete(item.key)) this.#opened.add(item.key);
    this.#draw();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const item = this.itemAt(event.target);
    this.#missing = undefined;
    // A large group fills the view, so its body pans, and only its heading carries it.
    const held = item?.kind === "neuron" || (event.target instanceof Element && event.target.closest(".head"));
    const drag = (held && item && carry(this, item, this.deployer)) || { move: (_, dx, dy) => this.camera.pan(dx, dy) };
    follow(event, { ...drag, click: () => this.#activate(item, false) });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key meant something.
   */
  #type({ key, shiftKey }) {
    const item = this.#current, { items } = this.#layout;
    if (!item) return false;
    this.#missing = undefined;
    const open = item.kind === "folder" ? item.folder.open : undefined;
    switch (shiftKey && key.startsWith("Arrow") ? "pan" : key) {
      case "ArrowDown": this.#goTo(items[items.indexOf(item) + 1]); break;
      case "ArrowUp": this.#goTo(items[items.indexOf(item) - 1]); break;
      case "ArrowRight": open === false ? this.#activate(item, false) : this.#goTo(item.children[0]); break;
      case "ArrowLeft": open === true ? this.#activate(item, false) : this.#goTo(item.parent); break;
      case "PageDown": this.#goTo(items.slice(items.indexOf(item) + 1).find((next) => next.kind === "group")); break;
      case "PageUp": this.#goTo(items.slice(0, items.indexOf(item)).findLast((next) => next.kind === "group")); break;
      case "Home": this.#goTo(items[0]); break;
      case "End": this.#goTo(items.at(-1)); break;
      case "Enter": this.#activate(item, true); break;
      case " ": this.#activate(item, false); break;
      case "m": case "M":
        if (item.kind === "neuron") this.deployer.askForGroup(item.neuron);
        if (item.kind === "group") this.deployer.askForNode(item.group);
        break;
      default: return this.camera.press(key);
    }
    return true;
  }
}
