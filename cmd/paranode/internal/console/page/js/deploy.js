// Moving a file to a group or a group to a node, and telling how it went.

import { call, reason, Refused } from "./api.js";
import { choose } from "./dialog.js";
import { h } from "./dom.js";
import { groupName, hostName, shortID } from "./format.js";

/** @import {Deployment, Picture, Place, Spot} from "./types.js" */

export class Deployer {
  element = h("section", { class: "report", role: "status", "aria-label": "Deployment" });

  /** @param {{world: string, picture: Picture, nodeName(id: string): string, refresh(): void}} app */
  constructor(app) {
    this.app = app;
  }

  /**
   * @param {Spot} spot
   * @param {boolean} [onlyNew]
   */
  async askForGroup({ path, group }, onlyNew) {
    const names = new Set(["", ...this.app.picture.nodes.flatMap((node) => node.groups.map((each) => each.group))]);
    names.delete(group);
    const options = onlyNew ? [] : [...names].map((name) => ({ value: name, label: groupName(name), hint: name ? "" : "on each player's node" }));
    const to = await choose(`Move ${path} to`, options, "A new group named");
    if (to !== undefined) await this.moveFile(path, to);
  }

  /** @param {Place} place */
  async askForNode({ node, group }) {
    if (group === "") return this.#report("refused", "The players' group cannot move", "It runs on each player's node. Move its files instead.");
    const others = this.app.picture.nodes.filter(({ id }) => id !== "" && id !== node);
    const options = others.map((host) => ({ value: host.id, label: hostName(host), hint: host.self || host.nick ? shortID(host.id) : "" }));
    const to = await choose(`Move the group ${group} to`, options, "The node with the peer ID");
    if (to !== undefined) await this.moveGroup(group, to);
  }

  /**
   * @param {string} path
   * @param {string} group
   */
  moveFile(path, group) {
    return this.#deploy(`${path} to ${groupName(group)}`, { path, to_group: group });
  }

  /**
   * @param {string} group
   * @param {string} node
   */
  moveGroup(group, node) {
    return this.#deploy(`${group} to ${this.app.nodeName(node).replace(/^(This|Node) /, (word) => word.toLowerCase())}`, { group, to_node: node });
  }

  /**
   * @param {string} what
   * @param {object} request
   */
  async #deploy(what, request) {
    this.#report("working", `Moving ${what}…`);
    try {
      /** @type {Deployment} */
      const { seq, release, notes, manifest } = await call("deploy", { world: this.app.world, ...request });
      this.#report("done", `Moved ${what}`,
        h("p", {}, `The world is at release ${seq}, ${shortID(release)}.`),
        h("ul", {}, ...(notes ?? []).map((note) => h("li", {}, note))),
        h("details", {}, h("summary", {}, "The new manifest"), h("pre", { tabindex: 0 }, manifest)));
    } catch (error) {
      const retry = h("button", { onclick: () => this.#deploy(what, { ...request, public: true }) }, "Make it public, and move it");
      this.#report("refused", `Could not move ${what}`, h("p", {}, reason(error)), error instanceof Refused && error.code === "not-public" ? retry : "");
    }
    this.app.refresh();
  }

  /**
   * @param {"working" | "done" | "refused"} outcome
   * @param {string} heading
   * @param {...(Node | string)} body
   */
  #report(outcome, heading, ...body) {
    const close = h("button", { class: "quiet", "aria-label": "Dismiss", onclick: () => this.element.replaceChildren() }, "×");
    this.element.dataset.outcome = outcome;
    const hadFocus = this.element.contains(document.activeElement);
    this.element.replaceChildren(h("header", {}, h("h2", {}, heading), close), ...body);
    if (hadFocus) close.focus();
  }
}
