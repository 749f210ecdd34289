// The form that sends a neuron a message.

import { call, reason } from "./api.js";
import { declared } from "./declared.js";
import { h, notice, setText } from "./dom.js";

/** @import {Actions, Declaration, Spot} from "./types.js" */

/** A form for one neuron. */
export class SendForm {
  #guide = h("div");
  #message = h("textarea", { id: "message", rows: 6, spellcheck: "false" }, "{}");
  #wait = h("input", { type: "checkbox" });
  #failure = notice("alert");
  #reply = h("pre", { class: "reply", role: "status", "aria-label": "Reply" });
  #declaration = "";
  #suggested = "{}";
  /** Counts messages, so that a slow answer does not replace a later one's. */
  #sent = 0;

  /**
   * @param {string} world
   * @param {() => Spot} spot Where the neuron now is.
   * @param {Actions} actions
   */
  constructor(world, spot, actions) {
    this.world = world;
    this.spot = spot;
    const send = () => this.#withMessage((message) => this.#send(message, this.#wait.checked));
    this.element = h("div", { class: "send" }, this.#guide, h("label", { for: "message" }, "Message, as JSON"), this.#message,
      h("div", { class: "buttons" }, h("label", {}, this.#wait, "Wait for a reply"),
        h("button", { onclick: () => this.#withMessage((message) => actions.trace(spot(), message, this.#wait.checked)) }, "Trace"),
        h("button", { class: "primary", title: "Ctrl+Enter", onclick: send }, "Send")),
      this.#failure, this.#reply);
    this.#message.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && send());
  }

  /** @param {{source: string, declaration?: Declaration}} detail */
  learn({ source, declaration }) {
    const text = JSON.stringify(declaration ?? null), first = this.#declaration === "";
    if (text === this.#declaration) return;
    this.#declaration = text;
    // To wait for a neuron that never replies only ends in an error.
    if (first) this.#wait.checked = source.includes("NPL.reply");
    let chosenByUser = false;
    this.#guide.replaceChildren(declaration ? declared(declaration, (draft) => {
      if (chosenByUser || this.#message.value === this.#suggested) this.#message.value = this.#suggested = JSON.stringify(draft, null, 2);
      chosenByUser = true;
    }) : "");
  }

  /** @param {(message: object) => void} use */
  #withMessage(use) {
    let message;
    try {
      message = JSON.parse(this.#message.value.trim() || "{}");
      if (typeof message !== "object" || message === null) throw new Error('write an object, such as {"text": "hello"}');
    } catch (error) {
      this.#message.ariaInvalid = "true";
      return this.#show("", `That is not a message: ${reason(error)}`);
    }
    this.#message.ariaInvalid = null;
    this.#show("", "");
    use(message);
  }

  /**
   * @param {object} message
   * @param {boolean} wait
   */
  async #send(message, wait) {
    const turn = ++this.#sent, { node, group, path } = this.spot();
    this.#show(wait ? "Waiting for the reply…" : "Sending…", "");
    try {
      const { reply } = await call("deliver", { world: this.world, node, group, path, message, wait });
      if (turn === this.#sent) this.#show(wait ? JSON.stringify(reply ?? null, null, 2) : "Sent.", "");
    } catch (error) {
      if (turn === this.#sent) this.#show("", reason(error));
    }
  }

  /**
   * @param {string} reply
   * @param {string} failure
   */
  #show(reply, failure) {
    setText(this.#reply, reply);
    setText(this.#failure, failure);
  }
}
