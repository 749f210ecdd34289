/** @import {Camera} from "./camera.js" */
/** @import {Box} from "./layout.js" */

/** Below this scale figures cannot be read. */
export const legibleScale = 0.45;
/** This many pixels round the view are drawn too, so that most pans need no drawing. */
const border = 240;

/** What the graph must keep up to date for a camera. */
export class Sight {
  /** @param {Camera} camera */
  constructor(camera) {
    this.box = camera.view(border);
    this.legible = camera.scale >= legibleScale;
  }

  /** @param {Box} other */
  takesIn({ x, y, width, height }) {
    const { box } = this;
    return x + width > box.x && x < box.x + box.width && y + height > box.y && y < box.y + box.height;
  }

  /**
   * Whether it will still do for a camera that has moved.
   * @param {Camera} camera
   */
  serves(camera) {
    const { box } = this, { x, y, width, height } = camera.view(0);
    return this.legible === camera.scale >= legibleScale && x >= box.x && y >= box.y && x + width <= box.x + box.width && y + height <= box.y + box.height;
  }
}
