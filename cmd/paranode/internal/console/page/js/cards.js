// How each item of the graph looks, and what a screen reader says of it.

import { h, setAttribute, setText } from "./dom.js";
import { bytes, compact, count, groupName, hostName, shortID, splitPath } from "./format.js";

/** @import {Item} from "./layout.js" */
/** @import {Sight} from "./sight.js" */
/** @import {Figures, Neuron} from "./types.js" */

/** The meter of instructions is full at 10^fullMeter a second, which keeps a core busy. */
const fullMeter = 7.5;

/** One node, group, folder or neuron on the plane. */
export class Card {
  #name = h("span", { class: "name" });
  #aside = h("span", { class: "aside" });
  #errors = h("span", { class: "badge bad" });
  #flow = h("span");
  #queue = h("span");
  #work = h("span");
  #box = "";
  #load = "";
  #gist = "";
  #away = false;

  /**
   * @param {Item} item
   * @param {() => Sight} sight
   */
  constructor(item, sight) {
    this.item = item;
    this.sight = sight;
    const small = item.kind === "neuron" || item.kind === "folder";
    this.element = h("div", { class: `item ${item.kind}`, role: "treeitem", tabindex: -1, ...identity(item) },
      h("div", { class: "head" }, h("i", { class: "mark" }), this.#name, this.#aside, small && this.#errors),
      h("div", { class: "figures" }, this.#flow, this.#queue, this.#work));
  }

  /** @param {Item} item */
  update(item) {
    this.item = item;
    const { element } = this;
    const box = `${item.x} ${item.y} ${item.width} ${item.height}`;
    if (box !== this.#box) {
      this.#box = box;
      Object.assign(element.style, { left: `${item.x}px`, top: `${item.y}px`, width: `${item.width}px`, height: `${item.height}px` });
    }
    if (item.kind === "neuron" && !this.#worthDrawing(item, item.neuron)) return;
    const { name, aside, figures, remark = "", title = name } = describe(item);
    setText(this.#name, name);
    setText(this.#aside, aside);
    const spoken = figures ? this.#showFigures(figures) : this.#showRemark(remark);
    setAttribute(element, "title", [title, remark].filter(Boolean).join("\n"));
    setAttribute(element, "aria-label", [item.kind === "neuron" ? title : `${item.kind} ${name}`, aside, spoken].filter(Boolean).join(", "));
    setAttribute(element, "aria-level", item.level);
    if (item.kind === "folder") setAttribute(element, "aria-expanded", String(item.folder.open));
    if (item.kind === "neuron") setAttribute(element, "data-condition", item.neuron.unseen ? "unseen" : item.neuron.condition);
  }

  /**
   * Figures that nobody can read are left as they were. The rest is always kept up.
   * @param {Item} item
   * @param {Neuron} neuron
   */
  #worthDrawing(item, neuron) {
    const sight = this.sight(), away = !sight.takesIn(item), was = this.#gist;
    if (away !== this.#away) this.element.classList.toggle("away", (this.#away = away));
    this.#gist = `${neuron.condition} ${neuron.errors} ${neuron.public} ${neuron.unseen} ${item.level}`;
    return (sight.legible && !away) || this.#gist !== was;
  }

  /** @param {Figures} figures */
  #showFigures({ inflow, queued, work, errors }) {
    setText(this.#flow, `${compact(inflow)} msg/s`);
    setText(this.#queue, `queue ${compact(queued)}`);
    setText(this.#work, `${compact(work)} instr/s`);
    setText(this.#errors, errors ? compact(errors) : "");
    setAttribute(this.#flow, "class", inflow > 0 && "lit");
    setAttribute(this.#queue, "class", queued > 0 && "waiting");
    setAttribute(this.#work, "class", work > 0 && "lit");
    this.#showLoad(work);
    return `${compact(inflow)} messages a second, ${queued} queued, ${compact(work)} instructions a second, ${count(errors, "error")}`;
  }

  /** @param {string} remark */
  #showRemark(remark) {
    setText(this.#flow, remark);
    setAttribute(this.#flow, "class", false);
    for (const figure of [this.#queue, this.#work, this.#errors]) setText(figure, "");
    this.#showLoad(0);
    return remark;
  }

  /** @param {number} work */
  #showLoad(work) {
    const load = `${Math.min(100, Math.round((Math.log10(1 + work) / fullMeter) * 100))}% 2px`;
    if (load !== this.#load) this.element.style.backgroundSize = this.#load = load;
  }
}

/** @param {Item} item */
function identity(item) {
  switch (item.kind) {
    case "node": return { "data-node": item.node.id };
    case "group": return { "data-node": item.group.node, "data-group": item.group.group };
    case "folder": return { "data-path": item.folder.name };
    case "neuron": return { "data-node": item.neuron.node, "data-group": item.neuron.group, "data-path": item.neuron.path };
  }
}

/**
 * @param {Item} item
 * @returns {{name: string, aside: string, title?: string, figures?: Figures, remark?: string}}
 */
function describe(item) {
  switch (item.kind) {
    case "node": {
      const { id, self, nick, groups } = item.node;
      const aside = [self && nick, (self || nick) && shortID(id)].filter(Boolean).join(" · ");
      return { name: hostName(item.node), aside, title: id, remark: groups.length ? "" : "Runs no group of this world" };
    }
    case "group": {
      const { group, roaming, standbys = [], unseen, stale, untrusted, memory } = item.group;
      const facts = [stale && "stale", untrusted && "untrusted", group && (roaming ? "roaming" : "pinned"), standbys.length && count(standbys.length, "standby"), memory && bytes(memory)];
      const aside = unseen ? "no figures" : facts.filter(Boolean).join(" · ");
      const caveats = [unseen, stale && "These are the last figures that came.", untrusted && "Anyone may host this group, and its host may report what it likes."];
      return { name: groupName(group), aside, title: [groupName(group), ...caveats].filter(Boolean).join("\n") };
    }
    case "folder": {
      const { name, neurons, figures } = item.folder;
      const facts = { name: name || "top folder", aside: count(neurons.length, "file") };
      return neurons[0].unseen ? { ...facts, remark: "no figures" } : { ...facts, figures };
    }
    case "neuron": {
      const { neuron } = item;
      const [folder, name] = splitPath(neuron.path);
      const facts = { name, aside: neuron.public ? "public" : folder, title: neuron.path };
      if (neuron.unseen) return { ...facts, remark: "no figures" };
      const idle = !neuron.errors && !neuron.queued && { library: "library", unloaded: "not loaded yet" }[neuron.condition];
      return idle ? { ...facts, remark: idle } : { ...facts, figures: neuron };
    }
  }
}
