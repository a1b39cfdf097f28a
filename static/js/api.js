// The API client. Each panel has a channel: one request in flight, and the newest state goes next.

import { t } from "./i18n.js";
import { dismiss, notify } from "./notices.js";
import { Signal, effect } from "./signal.js";

/**
 * A POST if it has `json` or a `file`, else a GET. The path is relative, such as `api/compare`.
 * @typedef {object} ApiRequest
 * @property {string} path
 * @property {Record<string, string | number | boolean>} [query]
 * @property {object} [json]
 * @property {Blob} [file]
 */

const PROBLEM_CODES = ["no_ink", "unsupported_image", "too_large", "invalid_input", "no_model"];
const RETRY_MS = { first: 250, longest: 3000 };
// A dead connection can stay silent for minutes. A photo on a slow network needs that long.
const PATIENCE_MS = { json: 20_000, file: 300_000 };

/** @type {Set<object>} Channels that wait to try again. */
const retrying = new Set();
/** @type {Map<object, ApiRequest | null | undefined>} What each followed channel stands for. */
const followed = new Map();
let unfinished = 0;

/** The requests whose replies are on screen. */
export const currentRequests = () => [...followed.values()].filter((request) => request != null);

/** @param {ApiRequest} request */
export function urlOf({ path, query = {} }) {
  const url = new URL(path, document.baseURI);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  return url;
}

/**
 * Marks the document `data-busy` until `work` ends, so that tests and scripts can wait for it.
 * @template T
 * @param {Promise<T>} work
 */
export function whileBusy(work) {
  const count = (/** @type {number} */ change) =>
    document.documentElement.toggleAttribute("data-busy", (unfinished += change) > 0);
  count(1);
  return work.finally(() => count(-1));
}

/**
 * @param {ApiRequest} request
 * @returns {Promise<{reply: any} | {problem: string} | {outage: string, waitMs: number}>}
 */
async function attempt(request) {
  const { json, file } = request;
  try {
    const response = await fetch(urlOf(request), {
      method: json || file ? "POST" : "GET",
      headers: { "Content-Type": file ? "application/octet-stream" : "application/json" },
      body: file ?? JSON.stringify(json),
      signal: AbortSignal.timeout(file ? PATIENCE_MS.file : PATIENCE_MS.json),
    });
    const { ok, status, headers } = response;
    if (ok) return { reply: await response.json() };
    // A proxy's own error page is not JSON.
    const { code } = await response.json().catch(() => ({}));
    const waitMs = 1000 * (Number(headers.get("Retry-After")) || 0);
    if (status === 503 || status === 429) return { outage: "busy", waitMs };
    if (status === 502 || status === 504) return { outage: "unreachable", waitMs };
    if (PROBLEM_CODES.includes(code)) return { problem: code };
    return { problem: status === 413 ? "too_large" : "unexpected" };
  } catch {
    return { outage: "unreachable", waitMs: 0 };
  }
}

/** @template Reply */
export class Channel {
  /** @type {ApiRequest | null} The newest request that has no answer yet. */
  #wanted = null;
  #running = false;
  #cancellations = 0;
  #deliver;

  /** @param {(reply: Reply | null) => void} deliver Gets null for a refusal, which a notice explains. */
  constructor(deliver) {
    this.#deliver = deliver;
  }

  get waiting() {
    return this.#wanted !== null;
  }

  /** @param {ApiRequest} request */
  send(request) {
    this.#wanted = request;
    if (!this.#running) whileBusy(this.#run());
  }

  /** Forgets what was asked. A reply that is on its way is dropped. */
  cancel() {
    this.#wanted = null;
    this.#cancellations += 1;
    dismiss(this);
  }

  async #run() {
    this.#running = true;
    let backoffMs = RETRY_MS.first;
    try {
      while (this.#wanted) {
        const [request, cancellations] = [this.#wanted, this.#cancellations];
        const outcome = await attempt(request);
        if (cancellations !== this.#cancellations) continue;
        if ("outage" in outcome) {
          retrying.add(this);
          notify(retrying, t(`problem.${outcome.outage}`));
          await new Promise((resume) => setTimeout(resume, Math.max(backoffMs, outcome.waitMs)));
          backoffMs = Math.min(2 * backoffMs, RETRY_MS.longest);
          continue;
        }
        this.#recover();
        if (this.#wanted === request) this.#wanted = null;
        if ("reply" in outcome) {
          dismiss(this);
          this.#deliver(outcome.reply);
        } else if (!this.#wanted) {
          notify(this, t(`problem.${outcome.problem}`));
          this.#deliver(null);
        }
      }
    } finally {
      this.#running = false;
      this.#recover();
    }
  }

  #recover() {
    if (retrying.delete(this) && retrying.size === 0) dismiss(retrying);
  }
}

/**
 * A signal that holds the reply to whatever `describe` currently asks for.
 * `describe` reads signals and returns a request; or null, which empties the reply;
 * or undefined, which keeps the reply and sends nothing. An unchanged request is not sent twice.
 * @param {() => ApiRequest | null | undefined} describe
 * @param {Signal<boolean>} behind Is kept true while the reply is not yet that of the newest request.
 * @returns {Signal<any>}
 */
export function follow(describe, behind = new Signal(false)) {
  const reply = new Signal(/** @type {unknown} */ (null));
  const channel = new Channel((value) => {
    reply.value = value;
    behind.value = channel.waiting;
  });
  let asked = "";
  effect(() => {
    const request = describe();
    followed.set(channel, request);
    if (request) {
      const text = JSON.stringify(request);
      if (text !== asked) channel.send(request);
      asked = text;
    } else if (request === null || channel.waiting) {
      channel.cancel();
      asked = "";
      if (request === null) reply.value = null;
    }
    behind.value = channel.waiting;
  });
  return reply;
}
