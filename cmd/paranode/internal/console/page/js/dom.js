// Making and patching elements. Strings only ever become text nodes and attribute values.

/** @typedef {Record<string, string | number | boolean | ((event: any) => void) | undefined>} Props */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an HTML element. A function among the props is a listener, as in `{onclick}`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {...Child} children
 */
export function h(tag, props = {}, ...children) {
  return fill(document.createElement(tag), props, children);
}

/**
 * Makes an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {...Child} children
 */
export function svg(tag, props = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Props} props
 * @param {Child[]} children
 */
function fill(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else setAttribute(element, name, value);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * Sets an element's text, if it differs.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Sets an attribute, if it differs. False and undefined remove it.
 * @param {Element} element
 * @param {string} name
 * @param {string | number | boolean | undefined} value
 */
export function setAttribute(element, name, value) {
  const text = value === true ? "" : value === false || value === undefined ? null : String(value);
  if (element.getAttribute(name) === text) return;
  if (text === null) element.removeAttribute(name);
  else element.setAttribute(name, text);
}

/**
 * A message that is there only while it has something to say.
 * @param {"status" | "alert"} role
 */
export function notice(role) {
  return h("p", { class: `notice ${role}`, role });
}

/**
 * Keeps an element's children in step with a list, and touches only those that come, go or move.
 * @template T
 * @template {{element: Element, update(value: T): void}} [Part={element: Element, update(value: T): void}]
 */
export class KeyedList {
  /** @type {Map<string, Part>} */
  parts = new Map();

  /**
   * @param {Element} parent
   * @param {(value: T) => string} keyOf
   * @param {(value: T) => Part} make
   */
  constructor(parent, keyOf, make) {
    this.parent = parent;
    this.keyOf = keyOf;
    this.make = make;
  }

  /** @param {T[]} values */
  update(values) {
    const wanted = new Map(values.map((value) => [this.keyOf(value), value]));
    for (const [key, part] of this.parts) {
      if (wanted.has(key)) continue;
      part.element.remove();
      this.parts.delete(key);
    }
    const focused = document.activeElement;
    let next = this.parent.firstChild;
    for (const [key, value] of wanted) {
      let part = this.parts.get(key);
      if (!part) this.parts.set(key, (part = this.make(value)));
      part.update(value);
      if (part.element === next) next = next.nextSibling;
      else this.parent.insertBefore(part.element, next);
    }
    // An element that is moved loses the focus.
    if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  }
}
