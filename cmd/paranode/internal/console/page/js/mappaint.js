// Draws things from above: +X is to the right, and +Z down.

/** @import {Camera} from "./camera.js" */
/** @import {Thing} from "./types.js" */

/** Grid lines are at least this many pixels apart. */
const gridPixels = 56;
/** Past this many, names would hide the map. */
const maxLabels = 60;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Thing[]} things
 * @param {Thing | undefined} chosen
 */
export function paintMap(canvas, camera, things, chosen) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  canvas.width = camera.width * devicePixelRatio;
  canvas.height = camera.height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  // A canvas cannot read custom properties, so views.css lends it four colours.
  const { color: ink, borderTopColor: rule, caretColor: faint, accentColor: accent, backgroundColor: paper, fontFamily } = getComputedStyle(canvas);
  pen.font = `11px ${fontFamily}`;
  paintGrid(pen, camera, rule, faint);
  const at = (/** @type {Thing} */ thing) => [camera.x + thing.x * camera.scale, camera.y + thing.z * camera.scale];
  const area = (/** @type {Thing} */ thing) => (thing.kind === "object" ? thing.length * thing.width : 0);
  for (const thing of things.toSorted((a, b) => area(b) - area(a))) {
    const [x, y] = at(thing);
    pen.save();
    pen.translate(x, y);
    pen.rotate(-thing.facing);
    pen.fillStyle = faint; // stays if the thing's colour is none
    pen.fillStyle = thing.color;
    pen.strokeStyle = thing === chosen || thing.kind === "player" ? accent : faint;
    pen.lineWidth = thing === chosen ? 3 : thing.kind === "player" ? 2 : 1;
    pen.setLineDash(thing.ghost ? [3, 2] : []);
    outline(pen, thing, camera.scale);
    pen.fill();
    pen.stroke();
    pen.restore();
  }
  Object.assign(pen, { fillStyle: ink, strokeStyle: paper, lineWidth: 3, lineJoin: "round", textAlign: "center" });
  const named = things.filter((thing) => thing.kind !== "object" || thing.neuron).slice(0, maxLabels);
  for (const thing of chosen ? [...named, chosen] : named) {
    const [x, y] = at(thing), above = y - Math.max(10, Math.min(40, (thing.width * camera.scale) / 2 + 6)), name = thing.name.slice(0, 32);
    pen.strokeText(name, x, above);
    pen.fillText(name, x, above);
  }
}

/**
 * An object is its footprint, and whoever walks is a drop that points ahead.
 * @param {CanvasRenderingContext2D} pen
 * @param {Thing} thing
 * @param {number} scale
 */
function outline(pen, { kind, length, width }, scale) {
  pen.beginPath();
  if (kind === "object") {
    const long = Math.max(3, length * scale), wide = Math.max(3, width * scale);
    return pen.rect(-long / 2, -wide / 2, long, wide);
  }
  const radius = Math.max(5, (width * scale) / 2);
  pen.arc(0, 0, radius, 0.9, -0.9);
  pen.lineTo(radius * 1.7, 0);
  pen.closePath();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {string} rule
 * @param {string} faint
 */
function paintGrid(pen, { x, y, scale, width, height }, rule, faint) {
  const decade = 10 ** Math.floor(Math.log10(gridPixels / scale));
  const metres = decade * ([1, 2, 5].find((times) => decade * times * scale >= gridPixels) ?? 10), step = metres * scale;
  const lines = (/** @type {number} */ origin, /** @type {number} */ size) => Array.from({ length: Math.ceil(size / step) }, (_, i) => {
    const n = Math.ceil(-origin / step) + i;
    return { at: Math.round(origin + n * step), label: String(Number((n * metres).toFixed(2))) };
  });
  const across = lines(x, width), down = lines(y, height);
  pen.fillStyle = rule;
  for (const { at } of across) pen.fillRect(at, 0, 1, height);
  for (const { at } of down) pen.fillRect(0, at, width, 1);
  pen.fillStyle = faint;
  for (const { at, label } of across) pen.fillText(`x ${label}`, at + 4, 13);
  for (const { at, label } of down) if (at > 30) pen.fillText(`z ${label}`, 4, at - 4);
}
