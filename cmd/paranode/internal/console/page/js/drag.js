// Carrying a neuron to a group, or a group to a node.

import { h } from "./dom.js";
import { groupName } from "./format.js";

/** @import {Deployer} from "./deploy.js" */
/** @import {Gesture} from "./gesture.js" */
/** @import {Graph} from "./graph.js" */
/** @import {Item} from "./layout.js" */
/** @typedef {{element: Element, drop: () => void}} Target */

/** Within this many pixels of the viewport's edge, a drag pans. */
const brink = 24;

/**
 * The gesture that carries an item, if it is one that can be deployed.
 * @param {Graph} graph
 * @param {Item} item
 * @param {Deployer} deployer
 * @returns {Gesture | undefined}
 */
export function carry(graph, item, deployer) {
  if (item.kind !== "neuron" && (item.kind !== "group" || item.group.group === "")) return undefined;
  const ghost = h("div", { class: "ghost" }, item.kind === "neuron" ? item.neuron.path : groupName(item.group.group));
  const newGroup = h("div", { class: "new-group" }, "Drop here for a new group");
  /** @type {Target | undefined} */
  let target;

  /** @param {Element | null} under */
  function targetAt(under) {
    if (item.kind === "neuron" && under === newGroup) return { element: newGroup, drop: () => deployer.askForGroup(item.neuron, true) };
    for (let over = graph.itemAt(under); over; over = over.parent) {
      const element = graph.elementOf(over.key), to = over;
      if (element && item.kind === "neuron" && to.kind === "group" && to.group.group !== item.neuron.group) {
        return { element, drop: () => deployer.moveFile(item.neuron.path, to.group.group) };
      }
      if (element && item.kind === "group" && to.kind === "node" && to.node.id !== "" && to.node.id !== item.group.node) {
        return { element, drop: () => deployer.moveGroup(item.group.group, to.node.id) };
      }
    }
    return undefined;
  }

  /** @param {Target | undefined} next */
  function aim(next) {
    target?.element.classList.remove("target");
    next?.element.classList.add("target");
    target = next;
  }

  return {
    move({ clientX: x, clientY: y }) {
      if (!ghost.isConnected) {
        document.body.append(ghost);
        if (item.kind === "neuron") graph.viewport.append(newGroup);
        graph.elementOf(item.key)?.classList.add("carried");
      }
      ghost.style.translate = `${x + 12}px ${y + 8}px`;
      const { left, right, top, bottom } = graph.viewport.getBoundingClientRect();
      graph.camera.pan(push(x, left, right), push(y, top, bottom));
      aim(targetAt(document.elementFromPoint(x, y)));
    },
    end(dropped) {
      if (dropped) target?.drop();
      aim(undefined);
      ghost.remove();
      newGroup.remove();
      graph.elementOf(item.key)?.classList.remove("carried");
    },
  };
}

/**
 * @param {number} at
 * @param {number} start
 * @param {number} end
 */
function push(at, start, end) {
  return at < start + brink ? brink / 2 : at > end - brink ? -brink / 2 : 0;
}
