import { compact, groupName, whole } from "./format.js";
import { Table } from "./table.js";

/** @import {Actions, Neuron} from "./types.js" */

/**
 * The graph's neurons as rows.
 * @param {Actions} actions
 * @returns {Table<Neuron>}
 */
export function neuronTable(actions) {
  /** @type {(format: (n: number) => string) => (n: number, neuron: Neuron) => string} */
  const ifSeen = (format) => (n, neuron) => (neuron.unseen ? "–" : format(n));
  return new Table({
    label: "Neurons",
    empty: "No neuron matches.",
    keyOf: (neuron) => neuron.key,
    choose: (neuron, byKeyboard) => actions.select(neuron, byKeyboard),
    columns: [
      { title: "Neuron", value: (n) => n.path, width: "24%" },
      { title: "Group", value: (n) => groupName(n.group) },
      { title: "Node", value: (n) => actions.nodeName(n.node), width: "13%" },
      { title: "Condition", value: (n) => (n.unseen ? "unseen" : n.condition), width: "11%" },
      { title: "In/s", value: (n) => n.inflow, format: ifSeen(compact) },
      { title: "Out/s", value: (n) => n.outflow, format: ifSeen(compact) },
      { title: "Queue", value: (n) => n.queued, format: ifSeen(whole) },
      { title: "Instr/s", value: (n) => n.work, format: ifSeen(compact) },
      { title: "Errors", value: (n) => n.errors, format: ifSeen(whole), alarm: true },
    ],
  });
}
