// The arrows between neurons.

import { KeyedList, setAttribute, setText, svg } from "./dom.js";
import { compact } from "./format.js";
import { keyOf, spotKey } from "./model.js";

/** @import {Box, Item, Layout} from "./layout.js" */
/** @import {Sight} from "./sight.js" */
/** @import {Flow, Spot} from "./types.js" */
/** @typedef {{key: string, from: Item, to: Item, rate: number, near: boolean}} Arrow */

/** More arrows than this are a blur, so the quietest are left out. */
const maxArrows = 200;
const headLength = 8;
const labelSize = { width: 34, height: 13 };

export class Edges {
  #lines = svg("svg", { class: "edges", "aria-hidden": "true" });
  #labels = svg("svg", { class: "edges labels", "aria-hidden": "true" });
  elements = [this.#lines, this.#labels];
  /** @type {KeyedList<Arrow>} */
  #lineList = new KeyedList(this.#lines, (arrow) => arrow.key, line);
  /** @type {KeyedList<Arrow>} */
  #labelList = new KeyedList(this.#labels, (arrow) => arrow.key, label);

  /**
   * @param {Flow[]} flows
   * @param {Layout} layout
   * @param {string} selected The key of the neuron whose arrows stand out.
   * @param {Sight} sight
   * @returns {number} How many with an end in sight were left out.
   */
  update(flows, layout, selected, sight) {
    const all = arrows(flows, layout, layout.standIns.get(selected)).filter(({ from, to }) => sight.takesIn(from) || sight.takesIn(to));
    // An arrow keeps its place until another is twice as busy, or equals would flicker.
    const claim = (/** @type {Arrow} */ arrow) => (arrow.rate + 0.5) * (this.#lineList.parts.has(arrow.key) ? 2 : 1);
    if (all.length > maxArrows) all.sort((a, b) => Number(b.near) - Number(a.near) || claim(b) - claim(a));
    const drawn = all.slice(0, maxArrows).sort((a, b) => (a.key < b.key ? -1 : 1));
    this.#lineList.update(drawn);
    this.#labelList.update(sight.legible ? legible(drawn) : []);
    return all.length - drawn.length;
  }
}

/**
 * Merges the flows that end at the same cards, as those of a folded folder do.
 * @param {Flow[]} flows
 * @param {Layout} layout
 * @param {Item | undefined} selected
 */
function arrows(flows, layout, selected) {
  const standIn = (/** @type {Spot} */ spot) => layout.standIns.get(spotKey(spot));
  /** @type {Map<string, Arrow>} */
  const merged = new Map();
  for (const flow of flows) {
    const from = standIn(flow.from), to = standIn(flow.to);
    if (!from || !to || (from === to && from.kind === "folder")) continue;
    const key = keyOf(from.key, to.key);
    const arrow = merged.get(key) ?? { key, from, to, rate: 0, near: from === selected || to === selected };
    arrow.rate += flow.rate;
    merged.set(key, arrow);
  }
  return [...merged.values()];
}

/**
 * The live arrows whose labels have room. Those of the chosen neuron come first.
 * @param {Arrow[]} arrows
 */
function legible(arrows) {
  /** @type {{x: number, y: number}[]} */
  const taken = [];
  return arrows.filter((arrow) => arrow.rate > 0).sort((a, b) => Number(b.near) - Number(a.near)).filter((arrow) => {
    const at = route(arrow.from, arrow.to);
    const free = taken.every(({ x, y }) => Math.abs(x - at.x) >= labelSize.width || Math.abs(y - at.y) >= labelSize.height);
    if (free) taken.push(at);
    return free;
  });
}

/**
 * A curve from one card's side to another's. The two directions never share a line.
 * @param {Box} from
 * @param {Box} to
 */
function route(from, to) {
  const side = (/** @type {Box} */ box, /** @type {number} */ facing) => box.x + (facing > 0 ? box.width : 0);
  const stacked = Math.abs(to.x - from.x) < from.width + 2 * headLength;
  const out = (stacked ? to.y >= from.y : to.x > from.x) ? 1 : -1;
  const back = stacked ? out : -out;
  const [leave, arrive] = stacked ? [12, -12] : [-9 * out, -9 * out];
  const x0 = side(from, out), y0 = from.y + from.height / 2 + leave * (stacked ? out : 1);
  const tip = side(to, back), x3 = tip + back * headLength, y3 = to.y + to.height / 2 + arrive * (stacked ? out : 1);
  const reach = stacked ? Math.min(56, 14 + Math.abs(y3 - y0) / 14) : Math.max(30, Math.abs(x3 - x0) / 2);
  const x1 = x0 + out * reach, x2 = x3 + back * reach;
  return {
    curve: `M${x0} ${y0}C${x1} ${y0} ${x2} ${y3} ${x3} ${y3}`,
    head: `M${tip} ${y3}L${x3} ${y3 - 4.5}V${y3 + 4.5}z`,
    // Arrows fan out from a card, so their labels are further apart near their heads.
    x: along(stacked ? 0.5 : 0.62, x0, x1, x2, x3),
    y: along(stacked ? 0.5 : 0.62, y0, y0, y3, y3),
  };
}

/**
 * A coordinate at t, from 0 to 1, on a cubic Bézier curve.
 * @param {number} t
 * @param {...number} points
 */
function along(t, ...points) {
  const [a, b, c, d] = points, s = 1 - t;
  return Math.round(s ** 3 * a + 3 * s * s * t * b + 3 * s * t * t * c + t ** 3 * d);
}

/** @param {Arrow} arrow */
function classes(arrow) {
  return `edge${arrow.rate > 0 ? " live" : ""}${arrow.near ? " near" : ""}`;
}

function line() {
  const curve = svg("path", { class: "curve" }), head = svg("path", { class: "tip" });
  const element = svg("g", {}, curve, head);
  return {
    element,
    update(/** @type {Arrow} */ arrow) {
      const path = route(arrow.from, arrow.to);
      setAttribute(element, "class", classes(arrow));
      setAttribute(curve, "d", path.curve);
      setAttribute(curve, "stroke-width", Math.min(5, 1.25 + Math.round(Math.log10(1 + arrow.rate) * 2) / 2));
      setAttribute(head, "d", path.head);
    },
  };
}

function label() {
  const element = svg("text");
  return {
    element,
    update(/** @type {Arrow} */ arrow) {
      const { x, y } = route(arrow.from, arrow.to);
      setAttribute(element, "class", classes(arrow));
      setAttribute(element, "x", x);
      setAttribute(element, "y", y);
      setText(element, `${compact(arrow.rate)}/s`);
    },
  };
}
