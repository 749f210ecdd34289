// Joins the parts of the page, and feeds them from the node.

import { call } from "./api.js";
import { Deployer } from "./deploy.js";
import { h } from "./dom.js";
import { byName, hostName, worldName } from "./format.js";
import { Graph } from "./graph.js";
import { Header } from "./header.js";
import { Log } from "./log.js";
import { WorldMap } from "./map.js";
import { emptyPicture, matching, neuronAt, Rates, spotKey } from "./model.js";
import { neuronTable } from "./neurontable.js";
import { Panel } from "./panel.js";
import { Peers } from "./peers.js";
import { Poll } from "./poll.js";
import { Summary } from "./summary.js";
import { Tabs } from "./tabs.js";
import { Trace } from "./trace.js";

/** @import {Neuron, Overview, Spot, World} from "./types.js" */

const pollInterval = 500;

export class App {
  /** The name of the world that is shown. */
  world = sessionStorage.getItem("world") ?? "";
  picture = emptyPicture();
  /** @type {World[]} */
  #worlds = [];
  #rates = new Rates();
  #poll = new Poll(pollInterval, () => this.#fetch().then(() => this.#header.showConnection(), (error) => this.#header.showConnection(error)));

  #deployer = new Deployer(this);
  #graph = new Graph(this, this.#deployer);
  #table = neuronTable(this);
  #trace = new Trace(this);
  #map = new WorldMap(this);
  #log = new Log("The world's log", this).withFilters();
  #peers = new Peers();
  #summary = new Summary(this);
  #panel = new Panel(this, this.#deployer, () => this.#closePanel());
  #views = new Tabs("View", {
    Graph: this.#graph.element, Table: this.#table.element, Trace: this.#trace.element,
    Map: this.#map.element, Log: this.#log.element, Peers: this.#peers.element,
  }, () => { this.#draw(); this.refresh(); });
  #header = new Header(this.#views.list, (world) => { this.#enterWorld(world); this.refresh(); });
  #welcome = h("div", { class: "welcome", hidden: true }, h("h2", {}, "This node has no world yet"),
    h("p", {}, "Publish or play one with the same home, and it appears here."), h("pre", {}, "paranode init my-world\nparanode publish my-world"));

  constructor() {
    document.body.append(this.#header.element, this.#header.banner,
      h("main", {}, ...this.#views.panes, this.#welcome, this.#deployer.element), h("aside", {}, this.#summary.element, this.#panel.element));
    this.#header.search.addEventListener("input", () => (this.#listing() ? this.#draw() : this.#views.open("Graph")));
    this.#header.search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.#listing()?.focus(this.#found()[0]?.key);
    });
    addEventListener("keydown", (event) => this.#shortcut(event));
  }

  refresh() {
    this.#poll.now();
  }

  /** @param {string} id */
  nodeName(id) {
    return hostName(this.picture.nodes.find((node) => node.id === id) ?? { id, self: false });
  }

  /** @param {Neuron} neuron */
  select(neuron, enter = false) {
    this.#panel.open(this.world, neuron);
    this.#draw();
    if (enter) this.#panel.tabs.focus();
  }

  /** @param {Spot} spot */
  openSource(spot, line = 0) {
    const neuron = this.picture.neurons.get(spotKey(spot)) ?? neuronAt(this.picture, spot.path);
    if (!neuron) return;
    this.select(neuron);
    this.#panel.showSource(line);
  }

  /**
   * @param {Spot} spot
   * @param {unknown} message
   * @param {boolean} wait
   */
  trace(spot, message, wait) {
    this.#views.open("Trace");
    this.#trace.run(this.world, spot, message, wait);
  }

  async #fetch() {
    /** @type {Overview} */
    const overview = await call("overview", {});
    this.#worlds = (overview.worlds ?? []).sort((a, b) => Number(!!b.folder) - Number(!!a.folder) || byName(a.title + a.name, b.title + b.name));
    if (!this.#worlds.some(({ name }) => name === this.world)) this.#enterWorld(this.#worlds[0]?.name ?? "");
    this.#header.showWorlds(this.#worlds, this.world);
    this.#welcome.hidden = this.world !== "" || this.#views.current === "Peers";
    if (this.#views.current === "Peers") this.#peers.show(overview);
    const { world } = this;
    if (!world) return;
    const network = await call("network", { world });
    if (world !== this.world) return;
    const start = performance.now();
    this.picture = this.#rates.picture(network);
    this.#followMove();
    this.#draw();
    // For the browser's profiler, and the benchmark.
    performance.clearMeasures("update");
    performance.measure("update", { start });
    if (this.#views.current === "Map") await this.#map.refresh(world, this.picture);
    if (this.#views.current !== "Log") return;
    const lines = await call("log", { world, after: this.#log.after });
    if (world === this.world) this.#log.add(lines);
  }

  /** @param {string} name */
  #enterWorld(name) {
    [this.world, this.picture, this.#rates] = [name, emptyPicture(), new Rates()];
    sessionStorage.setItem("world", name);
    this.#log.clear();
    this.#panel.open(name, undefined);
    this.#draw();
  }

  /** Keeps the panel on a neuron that has gone to another group or node. A player's copy is not another's. */
  #followMove() {
    const was = this.#panel.neuron;
    if (!was || this.picture.neurons.has(was.key)) return;
    const now = neuronAt(this.picture, was.path);
    if (now && (now.group !== "" || was.group !== "" || was.node === "")) this.#panel.open(this.world, now);
  }

  #draw() {
    const selected = this.#panel.neuron?.key ?? "", world = this.#worlds.find(({ name }) => name === this.world);
    if (this.#views.current === "Graph") this.#graph.show(this.picture, this.#header.search.value, selected);
    if (this.#views.current === "Table") this.#table.show(this.#found(), selected);
    this.#summary.element.hidden = selected !== "";
    if (selected) this.#panel.show(this.picture);
    else this.#summary.show(world, this.picture);
    const title = world ? `${worldName(world)} · Paranode console` : "Paranode console";
    if (document.title !== title) document.title = title;
  }

  #found() {
    return [...this.picture.neurons.values()].filter(matching(this.#header.search.value));
  }

  /** The view, if it is one of neurons. */
  #listing() {
    return { Graph: this.#graph, Table: this.#table }[this.#views.current];
  }

  #closePanel() {
    const key = this.#panel.neuron?.key;
    this.#panel.open(this.world, undefined);
    this.#draw();
    (this.#listing() ?? this.#views).focus(key);
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    const within = (/** @type {string} */ selector) => event.target instanceof Element && event.target.closest(selector);
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || within("dialog")) return;
    if (event.key === "Escape" && this.#panel.neuron && !within("[type=search]")) this.#closePanel();
    if (event.key === "/" && !within("textarea, [type=search], select")) {
      event.preventDefault();
      this.#header.search.select();
      this.#header.search.focus();
    }
  }
}
