// Whom the node is connected to, and what it sends and fetches.

import { h } from "./dom.js";
import { bytes, duration, shortID, worldName } from "./format.js";
import { keyOf } from "./model.js";
import { Table } from "./table.js";

/** @import {Overview, Peer, Transfer} from "./types.js" */

const perSecond = (/** @type {number} */ n) => `${bytes(n)}/s`;

export class Peers {
  /** @type {Map<string, string>} */
  #names = new Map();

  /** @type {Table<Peer>} */
  #peers = new Table({
    label: "Peers",
    empty: "This node is connected to no other.",
    keyOf: (peer) => peer.id,
    columns: [
      { title: "Peer", value: (peer) => peer.id, width: "24%" },
      { title: "Nick", value: (peer) => peer.nick ?? "" },
      { title: "Address", value: (peer) => peer.address, width: "24%" },
      { title: "Route", value: (peer) => (peer.relayed ? "relayed" : "direct") },
      { title: "Round trip", value: (peer) => peer.round_trip_ms, format: (ms) => (ms ? duration(ms) : "–"), width: "12%" },
      { title: "In", value: (peer) => peer.in, format: perSecond },
      { title: "Out", value: (peer) => peer.out, format: perSecond },
    ],
  });

  /** @type {Table<Transfer>} */
  #transfers = new Table({
    label: "Transfers",
    empty: "Nothing is being fetched or served.",
    keyOf: ({ world = "", peer = "", what, upload }) => keyOf(world, peer, what, String(upload)),
    columns: [
      { title: "What", value: (transfer) => transfer.what, width: "30%" },
      { title: "Direction", value: (transfer) => (transfer.upload ? "serving" : "fetching") },
      { title: "World", value: (transfer) => this.#name(transfer.world) },
      { title: "Peer", value: (transfer) => this.#name(transfer.peer) },
      { title: "Done", value: (transfer) => transfer.done, format: (done, { total }) => (total ? `${bytes(done)} of ${bytes(total)}` : bytes(done)), width: "22%" },
    ],
  });

  element = h("div", { class: "sheet" }, h("h2", {}, "Peers"), this.#peers.element, h("h2", {}, "Transfers"), this.#transfers.element);

  /** @param {Overview} overview */
  show({ worlds, peers, transfers }) {
    this.#names.clear();
    for (const world of worlds ?? []) this.#names.set(world.name, worldName(world));
    for (const { id, nick = "" } of peers ?? []) this.#names.set(id, nick);
    this.#peers.show(peers ?? []);
    this.#transfers.show(transfers ?? []);
  }

  #name(id = "") {
    return this.#names.get(id) || shortID(id);
  }
}
