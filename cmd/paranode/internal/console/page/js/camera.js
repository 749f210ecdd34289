// Panning and zooming, by mouse, touch and keyboard.

import { h } from "./dom.js";

/** @import {Box} from "./layout.js" */

const margin = 28, controlsHeight = 28, panStep = 80, zoomStep = 1.25;
/** @type {Record<string, [number, number]>} */
const directions = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** A point p of the content is at p × scale + (x, y) in the viewport. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Until the user moves it, the camera keeps all of the content in view. */
  #following = true;
  /** @type {Box} */
  #content = { x: 0, y: 0, width: 1, height: 1 };
  // Kept here, since to ask an element for its size forces a layout.
  width = 0;
  height = 0;

  /**
   * @param {HTMLElement} viewport
   * @param {{least: number, most: number, fitted: number}} scales `fitted` is the most that fitting enlarges.
   * @param {() => void} moved
   */
  constructor(viewport, scales, moved) {
    this.viewport = viewport;
    this.scales = scales;
    this.moved = moved;
    new ResizeObserver(([{ contentRect }]) => {
      ({ width: this.width, height: this.height } = contentRect);
      this.frame(this.#content);
      moved();
    }).observe(viewport);
    viewport.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = viewport.getBoundingClientRect();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)), event.clientX - left, event.clientY - top);
    }, { passive: false });
  }

  /** Buttons that do what the wheel does. */
  controls() {
    return h("div", { class: "zoom", role: "group", "aria-label": "Zoom" },
      h("button", { "aria-label": "Zoom out", onclick: () => this.zoom(1 / zoomStep) }, "−"),
      h("button", { "aria-label": "Zoom in", onclick: () => this.zoom(zoomStep) }, "+"),
      h("button", { onclick: () => this.fit() }, "Fit"));
  }

  /**
   * Says where the content now is.
   * @param {Box} content
   */
  frame(content) {
    this.#content = content;
    if (!this.#following || this.width === 0) return;
    const fits = Math.min((this.width - 2 * margin) / content.width, (this.height - 4 * margin) / content.height);
    const scale = Math.max(this.scales.least, Math.min(this.scales.fitted, fits));
    this.#set(this.width / 2 - (content.x + content.width / 2) * scale, this.height / 2 - (content.y + content.height / 2) * scale, scale);
  }

  /**
   * The part of the content that is in view, or within so many pixels of it.
   * @param {number} beyond
   * @returns {Box}
   */
  view(beyond) {
    const { x, y, width, height, scale } = this;
    return { x: (-x - beyond) / scale, y: (-y - beyond) / scale, width: (width + 2 * beyond) / scale, height: (height + 2 * beyond) / scale };
  }

  fit() {
    this.#following = true;
    this.frame(this.#content);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    if (dx === 0 && dy === 0) return;
    this.#following = false;
    this.#set(this.x + dx, this.y + dy, this.scale);
  }

  /**
   * Zooms about a point of the viewport.
   * @param {number} factor
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.max(this.scales.least, Math.min(this.scales.most, this.scale * factor));
    this.#following = false;
    this.#set(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale);
  }

  /**
   * Pans as little as will bring a box into view, or its top left corner if it is too large.
   * @param {Box} box
   */
  reveal(box) {
    /** @type {(start: number, size: number, room: number) => number} */
    const shift = (start, size, room) => Math.max(margin - start, Math.min(0, room - margin - start - size));
    const { scale } = this;
    this.pan(Math.round(shift(this.x + box.x * scale, box.width * scale, this.width)), Math.round(shift(this.y + box.y * scale, box.height * scale, this.height - controlsHeight)));
  }

  /**
   * Acts on +, −, 0 and the arrows.
   * @param {string} key
   * @returns {boolean} Whether it was one of those.
   */
  press(key) {
    if (key === "+" || key === "=") this.zoom(zoomStep);
    else if (key === "-") this.zoom(1 / zoomStep);
    else if (key === "0") this.fit();
    else if (key in directions) this.pan(directions[key][0] * panStep, directions[key][1] * panStep);
    else return false;
    return true;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  #set(x, y, scale) {
    if (x === this.x && y === this.y && scale === this.scale) return;
    Object.assign(this, { x, y, scale });
    this.moved();
  }
}
