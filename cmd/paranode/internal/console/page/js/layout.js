// Where each thing in the graph goes. It depends on names alone, never on figures,
// so nothing moves until a neuron, a group or a node comes or goes.

import { splitPath } from "./format.js";
import { keyOf, total } from "./model.js";

/** @import {Figures, Group, Machine, Neuron, Picture} from "./types.js" */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{name: string, neurons: Neuron[], open: boolean, figures: Figures}} Folder */
/** @typedef {Box & {key: string, level: number, parent?: Item, children: Item[]}} Placed */
/**
 * @typedef {Placed & ({kind: "node", node: Machine} | {kind: "group", group: Group}
 *   | {kind: "folder", folder: Folder} | {kind: "neuron", neuron: Neuron})} Item
 */
/**
 * `items` are in reading order. `standIns` gives, for an item's key or a
 * neuron's, the item that shows it or the folder that hides it.
 * @typedef {{items: Item[], standIns: Map<string, Item>, width: number, height: number}} Layout
 */

const card = { width: 216, height: 56, gapX: 72, gapY: 14 };
const groupEdge = { top: 44, side: 32, bottom: 18 };
const nodeEdge = { top: 46, side: 16, bottom: 16 };
const gap = 44;
/** A group of more neurons than crowded starts with its folders folded, unless they are tiny. */
const crowded = 24, tinyFolder = 2;
const unplaced = { x: 0, y: 0, width: card.width, height: card.height };

/**
 * @param {Picture} picture
 * @param {(neuron: Neuron) => boolean} shown
 * @param {Set<string>} opened The keys of the folders that the user has unfolded.
 * @returns {Layout}
 */
export function layOut(picture, shown, opened) {
  const nodes = picture.nodes.map((node) => {
    const children = node.groups.map((group) => groupItem(group, group.neurons.filter(shown), opened));
    return enclose({ ...unplaced, kind: "node", key: `node ${node.id}`, level: 1, node, children }, shelve(children, gap), nodeEdge);
  });
  /** @type {Layout} */
  const layout = { items: [], standIns: new Map(), ...shelve(nodes, gap) };
  for (const node of nodes) settle(layout, node, 0, 0);
  return layout;
}

/**
 * @param {Group} group
 * @param {Neuron[]} neurons
 * @param {Set<string>} opened
 */
function groupItem(group, neurons, opened) {
  /** @type {(level: number) => (neuron: Neuron) => Item} */
  const neuronItem = (level) => (neuron) => ({ ...unplaced, kind: "neuron", key: neuron.key, level, neuron, children: [] });
  /** @type {Item[]} */
  const children = [];
  for (const [name, files] of Map.groupBy(neurons, (neuron) => splitPath(neuron.path)[0])) {
    if (neurons.length <= crowded || files.length <= (name === "" ? crowded / 2 : tinyFolder)) {
      children.push(...files.map(neuronItem(3)));
      continue;
    }
    const key = keyOf(group.key, `${name}/`);
    const folder = { name, neurons: files, open: opened.has(key), figures: total(files) };
    children.push({ ...unplaced, kind: "folder", key, level: 3, folder, children: folder.open ? files.map(neuronItem(4)) : [] });
  }
  const size = inColumns(children.flatMap((child) => [child, ...child.children]));
  return enclose({ ...unplaced, kind: "group", key: group.key, level: 2, group, children }, size, groupEdge);
}

/**
 * Fills columns from the top, so that Down goes down.
 * @param {Item[]} cards
 */
function inColumns(cards) {
  const rows = Math.max(1, Math.min(cards.length, Math.max(7, Math.ceil(Math.sqrt(cards.length * 3)))));
  cards.forEach((item, i) => {
    item.x = Math.floor(i / rows) * (card.width + card.gapX);
    item.y = (i % rows) * (card.height + card.gapY);
  });
  const columns = Math.max(1, Math.ceil(cards.length / rows));
  return { width: columns * (card.width + card.gapX) - card.gapX, height: rows * (card.height + card.gapY) - card.gapY };
}

/**
 * Sets boxes in rows, to fill about the shape of a window.
 * @param {Box[]} boxes
 * @param {number} between
 */
function shelve(boxes, between) {
  const area = boxes.reduce((sum, box) => sum + (box.width + between) * (box.height + between), 0);
  const limit = Math.max(1000, Math.sqrt(area * 1.8));
  let x = 0, y = 0, width = card.width, height = card.height;
  for (const box of boxes) {
    if (x > 0 && x + box.width > limit) [x, y] = [0, height + between];
    Object.assign(box, { x, y });
    width = Math.max(width, x + box.width);
    height = Math.max(height, y + box.height);
    x += box.width + between;
  }
  return { width, height };
}

/**
 * @param {Item} item
 * @param {{width: number, height: number}} content
 * @param {typeof groupEdge} edge
 */
function enclose(item, content, edge) {
  return Object.assign(item, { width: content.width + 2 * edge.side, height: content.height + edge.top + edge.bottom });
}

/**
 * Turns places within a parent into places on the plane.
 * @param {Layout} layout
 * @param {Item} item
 * @param {number} x
 * @param {number} y
 */
function settle(layout, item, x, y) {
  item.x += x;
  item.y += y;
  layout.items.push(item);
  layout.standIns.set(item.key, item);
  if (item.kind === "folder") {
    for (const neuron of item.folder.neurons) layout.standIns.set(neuron.key, item);
  } else {
    const edge = item.kind === "node" ? nodeEdge : groupEdge;
    [x, y] = [item.x + edge.side, item.y + edge.top];
  }
  for (const child of item.children) {
    child.parent = item;
    settle(layout, child, x, y);
  }
}
