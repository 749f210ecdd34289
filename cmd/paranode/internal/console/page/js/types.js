// The results of the control API, as node/internal/insight/view.go defines them, and what
// the page makes of them. Counts that are zero are left out of the JSON.

/** @typedef {{peer: string, worlds: ?World[], peers: ?Peer[], transfers: ?Transfer[]}} Overview */
/** @typedef {{name: string, title: string, link: string, release: string, folder?: string}} World */
/** @typedef {{id: string, nick?: string, address: string, relayed: boolean, round_trip_ms: number, in: number, out: number}} Peer */
/** @typedef {{world?: string, peer?: string, what: string, upload: boolean, done: number, total: number}} Transfer */
/** @typedef {{node: string, group: string}} Place */
/** @typedef {Place & {path: string, world?: string}} Spot */
/** @typedef {{id: string, nick?: string, self: boolean}} Host */
/** @typedef {{path: string, public?: boolean, condition: string, received?: number, sent?: number, queued?: number, instructions?: number, errors?: number}} Counts */
/** @typedef {Place & {roaming: boolean, standbys?: string[], unseen?: string, stale?: boolean, untrusted?: boolean, memory: number}} GroupFacts */
/** @typedef {{from: Spot, to: Spot, messages: number}} Edge */
/** @typedef {{time: string, nodes: ?Host[], groups: ?(GroupFacts & {neurons: ?Counts[]})[], edges: ?Edge[], omitted_players?: number}} Network */
/** @typedef {Place & {seq: number, time: string, kind: string, path?: string, line?: number, nick?: string, manner?: string, text: string}} LogLine */
/** @typedef {{name: string, type?: string, required?: boolean, about?: string, min?: number, max?: number, choices?: unknown[], fields?: Field[]}} Field */
/** @typedef {{name?: string, about?: string, inputs?: {fields?: Field[]}}} Form */
/** @typedef {Form & {implements?: string[], requests?: Form[], by?: string}} Declaration */
/** @typedef {{source: string, state?: unknown, unseen?: string, cut?: string, log: ?LogLine[], declaration?: Declaration}} Detail */
/** @typedef {{id: string, parent?: string, from: Spot, to: Spot, kind: string, at_ms: number, took_ms: number, instructions: number, outcome: string, error?: string, unseen?: boolean, cut?: boolean, reply?: unknown}} Hop */
/** @typedef {{name: string, kind: string, ghost?: boolean, neuron?: string, x: number, z: number, facing: number, length: number, width: number, color: string}} Thing */
/** @typedef {{release: string, seq: number, manifest: string, notes: ?string[]}} Deployment */

/**
 * Rates are per second: `inflow` and `outflow` of messages, and `work` of instructions.
 * @typedef {{inflow: number, outflow: number, work: number, queued: number, errors: number}} Figures
 */
/** @typedef {Spot & Required<Counts> & Figures & {key: string, unseen: boolean}} Neuron */
/** @typedef {GroupFacts & {key: string, neurons: Neuron[]}} Group */
/** @typedef {Host & {groups: Group[]}} Machine */
/** @typedef {Edge & {key: string, rate: number}} Flow */

/**
 * What is drawn of a world at one moment.
 * @typedef {{nodes: Machine[], neurons: Map<string, Neuron>, flows: Flow[], omittedPlayers: number}} Picture
 */

/**
 * What one part of the page may ask of the others.
 * @typedef {object} Actions
 * @property {(neuron: Neuron, enter?: boolean) => void} select Shows it in the panel, and with `enter` takes the focus there.
 * @property {(spot: Spot, line?: number) => void} openSource
 * @property {(spot: Spot, message: unknown, wait: boolean) => void} trace
 * @property {(id: string) => string} nodeName
 */

export {};
