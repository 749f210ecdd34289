// Figures and names, in words.

/**
 * A number in at most five characters: 0.4, 12, 3.4k.
 * @param {number} n
 */
export function compact(n) {
  const [scaled, unit] = scale(n, 1000, ["", "k", "M", "G", "T"]);
  return scaled + unit;
}

/** @param {number} n */
export function bytes(n) {
  return scale(n, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]).join(" ");
}

/**
 * @param {number} n
 * @param {number} base
 * @param {string[]} units
 */
function scale(n, base, units) {
  let step = 0;
  for (; Math.round(n) >= base && step < units.length - 1; step++) n /= base;
  return [String(n < 10 ? Math.round(n * 10) / 10 : Math.round(n)), units[step]];
}

/** @param {number} ms */
export function duration(ms) {
  if (ms === 0) return "0";
  if (ms < 1) return `${Math.round(ms * 1000)} µs`;
  return ms < 1000 ? `${Number(ms.toPrecision(3))} ms` : `${Number((ms / 1000).toPrecision(3))} s`;
}

const grouped = new Intl.NumberFormat("en");

/** @param {number} n */
export function whole(n) {
  return grouped.format(n);
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * The end of a peer ID or a CID, since all begin alike.
 * @param {string} id
 */
export function shortID(id) {
  return id.length > 12 ? `…${id.slice(-8)}` : id;
}

/** @param {string} name */
export function groupName(name) {
  return name === "" ? "players" : name;
}

/**
 * A path's folder, with its slash, and its file.
 * @param {string} path
 */
export function splitPath(path) {
  const cut = path.lastIndexOf("/") + 1;
  return [path.slice(0, cut), path.slice(cut)];
}

/** @param {import("./types.js").Host} host */
export function hostName(host) {
  if (host.id === "") return "Not running here";
  return host.self ? "This node" : host.nick || `Node ${shortID(host.id)}`;
}

/** @param {import("./types.js").World} world */
export function worldName({ name, title, folder }) {
  return title && title !== name ? title : folder?.split(/[/\\]/).at(-1) || "Untitled";
}

/** Orders names as people do: n2 before n10. */
export const byName = new Intl.Collator("en", { numeric: true }).compare;
