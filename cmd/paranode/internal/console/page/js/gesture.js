/** A pointer that moves less than this many pixels has clicked. */
const slack = 5;

/**
 * @typedef {object} Gesture
 * @property {() => void} [click]
 * @property {(event: PointerEvent, dx: number, dy: number) => void} move
 * @property {(dropped: boolean) => void} [end] Follows any move. Escape ends it without a drop.
 */

/**
 * Follows a pointer from its press to its release.
 * @param {PointerEvent} press
 * @param {Gesture} gesture
 */
export function follow(press, gesture) {
  if (press.button !== 0 || !press.isPrimary) return;
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let last = press;
  const finish = (/** @type {boolean} */ released) => {
    listening.abort();
    if (last !== press) gesture.end?.(released);
    else if (released) gesture.click?.();
  };
  addEventListener("pointermove", (event) => {
    const dx = event.clientX - last.clientX, dy = event.clientY - last.clientY;
    if (event.pointerId !== press.pointerId || (last === press && Math.hypot(dx, dy) < slack)) return;
    last = event;
    gesture.move(event, dx, dy);
  }, options);
  addEventListener("pointerup", () => finish(true), options);
  addEventListener("pointercancel", () => finish(false), options);
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    finish(false);
  }, options);
}
