// Asking the server for something.

/** How long the server may be silent. A download can take any time, so long as it moves. */
export const SILENCE_MS = 10_000;
export const SILENT = "The server did not answer in time.";
export const UNREACHABLE = "The server cannot be reached.";

/** The server's answer is no, and asking again will not change it. */
export class Refusal extends Error {
  /** @param {string} message @param {import("./generated/types.js").ErrorCode} [code] */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @param {string} path @param {AbortSignal} [signal] @param {string | null} [token] @param {RequestInit} [change] A method other than GET, and any JSON. */
async function receive(path, signal, token, change) {
  const request = new AbortController();
  const stop = () => request.abort();
  signal?.throwIfAborted();
  signal?.addEventListener("abort", stop, { signal: request.signal });
  let timer = setTimeout(stop, SILENCE_MS);
  try {
    const response = await fetch(path, {
      signal: request.signal,
      headers: { ...(token && { authorization: `Bearer ${token}` }), "content-type": "application/json" },
      keepalive: Boolean(change),
      ...change,
    });
    const [reader, parts] = [response.body?.getReader(), /** @type {BlobPart[]} */ ([])];
    for (;;) {
      clearTimeout(timer);
      timer = setTimeout(stop, SILENCE_MS);
      const part = await reader?.read();
      if (!part?.value) return { status: response.status, body: new Blob(parts) };
      parts.push(part.value);
    }
  } catch (cause) {
    throw new Error(request.signal.aborted ? SILENT : UNREACHABLE, { cause });
  } finally {
    clearTimeout(timer);
    stop();
  }
}

/** The body of a reply. Throws with the server's own words if it refuses. @type {(...request: Parameters<typeof receive>) => Promise<Blob>} */
export async function download(...request) {
  const { status, body } = await receive(...request);
  if (status === 200 || status === 204) return body;
  const refusal = await new Response(body).json().catch(() => null);
  const message = refusal?.message ?? `The server answered ${status}.`;
  throw refusal?.code && status < 429 ? new Refusal(message, refusal.code) : new Error(message);
}

/** The same, as text. @param {Parameters<typeof receive>} request */
export const get = async (...request) => (await download(...request)).text();

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
