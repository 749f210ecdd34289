// Turns the counts of successive polls into a picture with rates.

import { byName } from "./format.js";

/** @import {Figures, Group, Machine, Network, Neuron, Picture, Spot} from "./types.js" */

/** Rates are taken over about this many milliseconds, so that a slow timer does not flicker. */
const rateWindow = 3000;

/**
 * Names a node, a group on it, or a neuron in that. No name has a NUL.
 * @param {...string} names
 */
export function keyOf(...names) {
  return names.join("\0");
}

/** @param {Spot} spot */
export function spotKey(spot) {
  const key = keyOf(spot.node, spot.group, spot.path);
  return spot.world ? keyOf(key, spot.world) : key;
}

/** @returns {Picture} */
export function emptyPicture() {
  return { nodes: [], neurons: new Map(), flows: [], omittedPlayers: 0 };
}

/** The recent past of one world. */
export class Rates {
  /** @type {{time: number, neurons: Map<string, Neuron>, messages: Map<string, number>}[]} */
  #samples = [];

  /**
   * @param {Network} network
   * @returns {Picture}
   */
  picture(network) {
    const time = Date.parse(network.time);
    while (this.#samples.length > 1 && time - this.#samples[1].time >= rateWindow) this.#samples.shift();
    const then = this.#samples[0];
    const seconds = then ? (time - then.time) / 1000 : 0;
    // A count falls when its group restarts.
    const rate = (now = 0, before = now) => (seconds > 0 ? Math.max(0, now - before) / seconds : 0);

    /** @type {Map<string, Neuron>} */
    const neurons = new Map();
    const groups = (network.groups ?? []).map((group) => ({
      ...group,
      key: keyOf(group.node, group.group),
      neurons: (group.neurons ?? []).map((counts) => {
        const { path, condition, received = 0, sent = 0, queued = 0, instructions = 0, errors = 0 } = counts;
        const key = keyOf(group.node, group.group, path);
        const seen = then?.neurons.get(key);
        const before = seen?.unseen ? undefined : seen;
        const neuron = {
          key, node: group.node, group: group.group, path, public: !!counts.public, unseen: !!group.unseen,
          condition, received, sent, queued, instructions, errors,
          inflow: rate(received, before?.received), outflow: rate(sent, before?.sent), work: rate(instructions, before?.instructions),
        };
        neurons.set(key, neuron);
        return neuron;
      }).sort((a, b) => byName(a.path, b.path)),
    }));
    const flows = (network.edges ?? []).map((edge) => {
      const key = keyOf(spotKey(edge.from), spotKey(edge.to));
      // An edge is not listed before its first message, or while both its ends are unseen.
      const unlisted = [edge.from, edge.to].some((end) => then?.neurons.get(spotKey(end))?.unseen === false) ? 0 : undefined;
      return { ...edge, key, rate: rate(edge.messages, then?.messages.get(key) ?? unlisted) };
    });
    this.#samples.push({ time, neurons, messages: new Map(flows.map((flow) => [flow.key, flow.messages])) });
    return { nodes: machines(network, groups), neurons, flows, omittedPlayers: network.omitted_players ?? 0 };
  }
}

/**
 * Puts the groups on their nodes, in an order that does not depend on the poll.
 * @param {Network} network
 * @param {Group[]} groups
 */
function machines(network, groups) {
  /** @type {Map<string, Machine>} */
  const nodes = new Map((network.nodes ?? []).map((host) => [host.id, { ...host, groups: [] }]));
  for (const group of groups.sort((a, b) => byName(a.group, b.group))) {
    const node = nodes.get(group.node) ?? { id: group.node, self: false, groups: [] };
    node.groups.push(group);
    nodes.set(node.id, node);
  }
  return [...nodes.values()].sort((a, b) => Number(b.self) - Number(a.self) || Number(!a.id) - Number(!b.id) || byName(a.id, b.id));
}

/**
 * @param {Figures[]} parts
 * @returns {Figures}
 */
export function total(parts) {
  const sum = { inflow: 0, outflow: 0, work: 0, queued: 0, errors: 0 };
  for (const part of parts) {
    sum.inflow += part.inflow;
    sum.outflow += part.outflow;
    sum.work += part.work;
    sum.queued += part.queued;
    sum.errors += part.errors;
  }
  return sum;
}

/**
 * A test for neurons that have every word of a search in their path or group.
 * @param {string} search
 * @returns {(neuron: Neuron) => boolean}
 */
export function matching(search) {
  const words = search.toLowerCase().replaceAll("\\", "/").split(/\s+/).filter(Boolean);
  return (neuron) => words.every((word) => `${neuron.path} ${neuron.group}`.toLowerCase().includes(word));
}

/**
 * The neuron that a file is, on this node if it runs here.
 * @param {Picture} picture
 * @param {string} path
 */
export function neuronAt(picture, path) {
  return picture.nodes.flatMap((node) => node.groups).flatMap((group) => group.neurons).find((neuron) => neuron.path === path);
}
