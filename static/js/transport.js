/** How a page's requests reach the workbench in Python. No other module knows. */

import { storedHashes } from "./state/document.js";

/** @typedef {import("./state/document.js").Doc} Doc */
/** @typedef {{document?: Doc} & Record<string, unknown>} Request As app/workbench/messages.py defines it. */
/**
 * @typedef {object} Reply
 * @property {Record<string, string>} panels
 * @property {Record<string, string[]>[]} [glimpses] The moving pieces of each panel, in the frames before this one.
 * @property {Doc} [document]
 * @property {string} [notice]
 * @property {any} [result]
 * @property {Blob[]} parts
 */
/** @typedef {{msg: string, type?: string, loc?: unknown[], ctx?: any}} Detail */
/** @typedef {{files?: File[] | undefined, signal?: AbortSignal | undefined}} Sending */
/** @typedef {{body: any, parts: Blob[]}} Message */
/**
 * Takes a request to Python and yields its replies, until they end, the signal aborts or the caller stops reading.
 * It throws if Python cannot be reached.
 * @typedef {(request: Message, signal?: AbortSignal) => AsyncIterable<Message>} Carrier
 */

export const ROOT = new URL("../../", import.meta.url);

/** @type {Map<string, Blob>} Large matrices by hash. A hash names its content, so workbenches can share them. */
export const matrices = new Map();

/** The workbench answered, and said no. Any other error means that it could not be reached. */
export class Refusal extends Error {
  /** @param {Detail} detail */
  constructor(detail) {
    super(detail.msg);
    this.detail = detail;
    /** Whether the same request may well succeed later. */
    this.isPassing = detail.type === "busy" || detail.type === "too_many_runs";
  }
}

/**
 * @typedef {object} Host
 * @property {Carrier} carrier
 * @property {Promise<void>} ready Once it can answer at once.
 * @property {Promise<void>} drawn Once the page shows what its query names.
 * @property {(bench: import("./state/workbench.js").Workbench) => void} [keep] Keeps the work, in place of the address.
 */
/** @type {Host} What runs this page's Python. A site or a notebook sets these before the page's own script runs. */
export const host = { carrier: toServer, ready: Promise.resolve(), drawn: Promise.resolve() };

export class Transport {
  /** @param {Carrier} [carrier] */
  constructor(carrier = host.carrier) {
    this.carrier = carrier;
  }

  /**
   * The last reply to a request, which for most is the only one.
   * @param {Request} request
   * @param {Sending} [sending]
   */
  async send(request, sending) {
    let last;
    for await (const reply of this.stream(request, sending)) last = reply;
    if (!last) throw new Error(UNREACHABLE);
    return last;
  }

  /**
   * Each reply to a request. Large matrices go along only when Python turns out to lack them.
   * @param {Request} request
   * @param {Sending} [sending]
   * @param {Blob[]} [refill]
   * @returns {AsyncGenerator<Reply>}
   */
  async *stream(request, { files = [], signal } = {}, refill = undefined) {
    const message = {
      body: { ...request, files: files.map(({ name }) => name) },
      parts: [...files, ...(refill ?? [])],
    };
    for await (const { body, parts } of this.carrier(message, signal)) {
      if (body.refusal?.type === "missing_matrix" && request.document && !refill) {
        const known = storedHashes(request.document).flatMap((hash) => matrices.get(hash) ?? []);
        return yield* this.stream(request, { files, signal }, known);
      }
      if (body.refusal) throw new Refusal(body.refusal);
      for (const [index, part] of parts.entries()) if (body.matrices) matrices.set(body.matrices[index], part);
      yield { ...body, parts };
    }
  }
}

const UNREACHABLE = "The server is not answering.";
const PASSING_FAILURES = [502, 503, 504];
const LINE_BREAK = 10;

/** @type {Carrier} */
async function* toServer({ body, parts }, signal) {
  const line = `${JSON.stringify({ sizes: parts.map(({ size }) => size), body })}\n`;
  const content = parts.length ? new Blob([line, ...parts]) : line;
  /** @type {RequestInit} An edit is a little quicker when it goes past the browser's cache. */
  const sent = { method: "POST", body: content, cache: "no-store", signal: signal ?? null };
  const response = await fetch(new URL("page/messages", ROOT), sent).catch((error) => {
    if (signal?.aborted) throw error;
    throw new Error(UNREACHABLE);
  });
  if (PASSING_FAILURES.includes(response.status) || !response.body) throw new Error(UNREACHABLE);
  if (!response.ok) throw new Refusal(await detailOf(response));
  // Most requests have one reply and no parts, which the browser reads faster by itself.
  if (response.headers.get("Content-Type") === "application/json") yield { ...(await response.json()), parts: [] };
  else yield* unpack(response.body);
}

/**
 * The messages in a stream of bytes, packed as app/server/wire.py says.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream
 * @returns {AsyncGenerator<Message>}
 */
async function* unpack(stream) {
  const reader = stream.getReader();
  let rest = new Uint8Array();

  /**
   * The next bytes, in pieces; null if the stream ends first.
   * @param {(chunk: Uint8Array, taken: number) => number} end Where they end in a chunk; past it, if they go on.
   */
  async function take(end) {
    const pieces = [];
    for (let taken = 0; ; ) {
      const cut = end(rest, taken);
      pieces.push(rest.subarray(0, cut));
      if (cut <= rest.length) {
        rest = rest.subarray(cut);
        return pieces;
      }
      taken += rest.length;
      const { value } = await reader.read();
      if (!value) return null;
      rest = value;
    }
  }

  try {
    for (;;) {
      const line = await take((chunk) => chunk.indexOf(LINE_BREAK) + 1 || Infinity);
      if (!line) return;
      const decoder = new TextDecoder();
      const { sizes, body } = JSON.parse(line.map((piece) => decoder.decode(piece, { stream: true })).join(""));
      const parts = [];
      for (const size of sizes) {
        const pieces = await take((_, taken) => size - taken);
        if (!pieces) throw new Error(UNREACHABLE);
        parts.push(new Blob(pieces));
      }
      yield { body, parts };
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * Why the server, or a proxy before it, turned a request away.
 * @param {Response} response
 * @returns {Promise<Detail>}
 */
async function detailOf(response) {
  const detail = (await response.json().catch(() => null))?.detail?.[0];
  if (detail?.msg) return detail;
  if (response.status === 413) return { msg: "That is more than this server accepts in one request." };
  return { msg: `The server failed (${response.status}).` };
}
