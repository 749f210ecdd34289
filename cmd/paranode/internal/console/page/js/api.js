// The node's control API: POST /v1/NAME, answered in lines of JSON.

/** The node did not answer. */
export class Unreachable extends Error {}

/** The node does not know this tab. */
export class Locked extends Error {}

/** The node has said no. */
export class Refused extends Error {
  /** @param {{error: string, code?: string}} line */
  constructor({ error, code }) {
    super(error);
    this.code = code;
  }
}

// Session storage, unlike a cookie, is of one port and one tab.
const storedAs = `key:${location.pathname}`;

/** Exchanges the ticket in the page's URL for a key, unless this tab has done so. */
export async function enter() {
  if (sessionStorage.getItem(storedAs)) return;
  await post("enter", {}, (key) => sessionStorage.setItem(storedAs, key));
}

/**
 * Runs an operation that has one result.
 * @param {string} name
 * @param {object} request
 * @returns {Promise<any>}
 */
export async function call(name, request) {
  let result;
  await stream(name, request, (last) => (result = last));
  if (result === undefined) throw new Unreachable("the node stopped before it had answered");
  return result;
}

/**
 * Runs an operation that has any number of results.
 * @param {string} name
 * @param {object} request
 * @param {(result: any) => void} each
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function stream(name, request, each, signal) {
  return post(`/v1/${name}`, request, each, signal);
}

/** @type {typeof stream} */
async function post(url, request, each, signal) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(storedAs) ?? ""}`, "Content-Type": "application/json" };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(request), signal }).catch(unreachable);
  if (response.status === 401) throw new Locked("this tab is no longer admitted: run `paranode console`");
  if (response.status === 404 || !response.body) throw new Error(`the node has no operation ${url}`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) return;
    const lines = value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const text of lines) {
      const line = JSON.parse(text);
      if (line.error) throw line.retry ? new Unreachable(line.error) : new Refused(line);
      if ("result" in line) each(line.result);
    }
  }
}

/** @returns {never} */
function unreachable() {
  throw new Unreachable("the node does not answer");
}

/**
 * The words of whatever was thrown.
 * @param {unknown} error
 */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}
