// A group's scene from above, and its things as a table.

import { call } from "./api.js";
import { Camera } from "./camera.js";
import { h, KeyedList, setText } from "./dom.js";
import { count, groupName, whole } from "./format.js";
import { follow } from "./gesture.js";
import { paintMap } from "./mappaint.js";
import { keyOf } from "./model.js";
import { Table } from "./table.js";

/** @import {Actions, Group, Picture, Thing} from "./types.js" */

/** The map shows at least this many metres each way. */
const leastSpan = 16;

export class WorldMap {
  #chooser = h("select", { onchange: () => this.#forget() });
  #tally = h("span", { class: "faint" });
  #canvas = h("canvas", { tabindex: 0, role: "img", "aria-label": "The world from above. Arrows pan, plus and minus zoom, and 0 fits. The table lists the same things." });
  #viewport = h("div", { class: "viewport" }, this.#canvas);
  #camera = new Camera(this.#viewport, { least: 0.001, most: 200, fitted: 40 }, () => this.#paint());
  /** @type {Thing[]} */
  #things = [];
  #world = "";
  #framed = false;
  #chosen = "";

  /** @param {Actions} actions */
  constructor(actions) {
    this.options = new KeyedList(this.#chooser, (/** @type {Group} */ group) => group.key, () => {
      const element = h("option");
      return { element, update: (group) => setText(element, `${groupName(group.group)} · ${actions.nodeName(group.node)}`) };
    });
    const metres = (/** @type {number} */ n) => n.toFixed(1);
    /** @type {Table<Thing>} */
    this.table = new Table({
      label: "Things",
      empty: "This group's scene is empty.",
      keyOf: thingKey,
      choose: (thing) => this.#choose(thing),
      columns: [
        { title: "Name", value: (thing) => thing.name, width: "30%" },
        { title: "Kind", value: (thing) => (thing.ghost ? `${thing.kind}, ghost` : thing.kind), width: "18%" },
        { title: "Neuron", value: (thing) => thing.neuron ?? "", width: "28%" },
        { title: "X", value: (thing) => thing.x, format: metres },
        { title: "Z", value: (thing) => thing.z, format: metres },
      ],
    });
    this.element = h("div", { class: "map" }, h("div", { class: "toolbar" }, h("label", {}, "As seen by", this.#chooser), this.#tally),
      h("div", { class: "graph" }, this.#viewport, this.#camera.controls()), this.table.element);
    this.#canvas.addEventListener("pointerdown", (event) => follow(event, { move: (_, dx, dy) => this.#camera.pan(dx, dy) }));
    this.#canvas.addEventListener("keydown", (event) => !event.ctrlKey && !event.metaKey && this.#camera.press(event.key) && event.preventDefault());
  }

  /**
   * @param {string} world
   * @param {Picture} picture
   */
  async refresh(world, picture) {
    const groups = picture.nodes.flatMap((node) => node.groups).filter((group) => !group.unseen);
    this.options.update(groups);
    if (world !== this.#world) this.#forget();
    this.#world = world;
    const seer = groups[this.#chooser.selectedIndex], { x, y, scale, width, height } = this.#camera;
    const middle = this.#framed ? { x: (width / 2 - x) / scale, z: (height / 2 - y) / scale } : {};
    /** @type {{things: ?Thing[], omitted: number}} */
    const { things, omitted } = seer ? await call("map", { world, node: seer.node, group: seer.group, ...middle }) : { things: [], omitted: 0 };
    this.#things = things ?? [];
    setText(this.#tally, count(this.#things.length, "thing") + (omitted ? `, and ${whole(omitted)} further off` : ""));
    // Only once, or the map would swim as things move.
    if (!this.#framed && this.#things.length) {
      this.#framed = true;
      this.#camera.frame(bounds(this.#things));
      this.#camera.fit();
    }
    this.table.show(this.#things, this.#chosen);
    this.#paint();
  }

  #forget() {
    [this.#framed, this.#chosen] = [false, ""];
    this.#camera.frame(bounds([]));
  }

  /** @param {Thing} thing */
  #choose(thing) {
    this.#chosen = thingKey(thing);
    this.#camera.reveal({ x: thing.x - 2, y: thing.z - 2, width: 4, height: 4 });
    this.table.show(this.#things, this.#chosen);
    this.#paint();
  }

  #paint() {
    paintMap(this.#canvas, this.#camera, this.#things, this.#things.find((thing) => thingKey(thing) === this.#chosen));
  }
}

/** @param {Thing} thing */
function thingKey({ kind, name, ghost }) {
  return keyOf(kind, name, String(ghost));
}

/** @param {Thing[]} things */
function bounds(things) {
  const [[x, width], [y, height]] = [things.map((thing) => thing.x), things.map((thing) => thing.z)].map((along) => {
    const low = Math.min(...along, along[0] ?? 0), high = Math.max(...along, along[0] ?? 0), span = Math.max(leastSpan, (high - low) * 1.1);
    return [(low + high - span) / 2, span];
  });
  return { x, y, width, height };
}
