// One neuron, closely.

import { call, reason, Unreachable } from "./api.js";
import { h, notice, setText } from "./dom.js";
import { FigureRow } from "./figures.js";
import { Flows } from "./flows.js";
import { groupName } from "./format.js";
import { Log } from "./log.js";
import { Poll } from "./poll.js";
import { SendForm } from "./send.js";
import { Source } from "./source.js";
import { Tabs } from "./tabs.js";
import { Tree } from "./tree.js";

/** @import {Deployer} from "./deploy.js" */
/** @import {Actions, Detail, Neuron, Picture} from "./types.js" */

/** The globals that no script has made. */
const builtIn = new Map([["input", "as last received"]]);

export class Panel {
  /** @type {Neuron | undefined} */
  neuron;
  #world = "";
  #title = h("h2");
  #where = h("p", { class: "faint" });
  #trouble = notice("status");
  #figures = new FigureRow();
  #state = h("div", { class: "state", tabindex: 0, role: "region", "aria-label": "State" });
  #stateRemark = h("p", { class: "faint" });
  #tree = new Tree();
  #source = new Source();
  #sendSlot = h("div");
  /** @type {SendForm | undefined} */
  #send;
  #poll = new Poll(700, () => this.#fetch());

  /**
   * @param {Actions} actions
   * @param {Deployer} deployer
   * @param {() => void} close
   */
  constructor(actions, deployer, close) {
    this.actions = actions;
    this.log = new Log("The neuron's log", actions);
    this.flows = new Flows(actions);
    this.tabs = new Tabs("Neuron", {
      State: this.#state, Source: this.#source.element, Log: this.log.element, Flows: this.flows.element, Send: this.#sendSlot,
    }, () => {});
    this.element = h("section", { class: "panel", "aria-label": "Neuron", hidden: true },
      h("header", {}, h("div", {}, this.#title, this.#where),
        h("button", { onclick: () => this.neuron && deployer.askForGroup(this.neuron) }, "Move…"),
        h("button", { class: "quiet", "aria-label": "Close", onclick: close }, "×")),
      this.#figures.element, this.#trouble, this.tabs.list, ...this.tabs.panes);
  }

  /**
   * @param {string} world
   * @param {Neuron | undefined} neuron
   */
  open(world, neuron) {
    const was = world === this.#world ? this.neuron : undefined;
    [this.#world, this.neuron] = [world, neuron];
    this.element.hidden = !neuron;
    if (!neuron || neuron.key === was?.key) return;
    this.log.clear();
    this.#tree = new Tree(builtIn);
    this.#state.replaceChildren(this.#stateRemark, this.#tree.element);
    setText(this.#stateRemark, "");
    setText(this.#trouble, "");
    // The same file elsewhere keeps the place in its source, and the message being written.
    if (neuron.path !== was?.path) {
      this.#source.clear();
      this.#send = new SendForm(world, () => this.neuron ?? neuron, this.actions);
      this.#sendSlot.replaceChildren(this.#send.element);
    }
    this.#poll.now();
  }

  /** @param {Picture} picture */
  show(picture) {
    if (!this.neuron) return;
    const { key, path, node, group } = this.neuron, now = picture.neurons.get(key);
    const condition = !now ? "no longer here" : !now.unseen && now.condition;
    setText(this.#title, path);
    setText(this.#where, [this.actions.nodeName(node), groupName(group), condition, now?.public && "public"].filter(Boolean).join(" · "));
    this.#figures.show(now?.unseen ? undefined : now);
    this.flows.show(picture, key);
  }

  /** @param {number} line */
  showSource(line) {
    this.tabs.open("Source");
    this.#source.goTo(line);
    this.#source.element.focus({ preventScroll: true });
  }

  async #fetch() {
    if (!this.neuron) return;
    const world = this.#world, { key, node, group, path } = this.neuron;
    const stillWanted = () => this.#world === world && this.neuron?.key === key;
    try {
      /** @type {Detail} */
      const detail = await call("neuron", { world, node, group, path, after: this.log.after });
      if (!stillWanted()) return;
      setText(this.#trouble, "");
      setText(this.#stateRemark, detail.unseen || detail.cut || (Object.keys(Object(detail.state)).length ? "" : "It keeps nothing in globals."));
      this.#tree.show(detail.state);
      this.#source.show(detail.source);
      this.log.add(detail.log);
      this.#send?.learn(detail);
    } catch (error) {
      if (stillWanted() && !(error instanceof Unreachable)) setText(this.#trouble, reason(error));
    }
  }
}
