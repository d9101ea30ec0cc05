// A client for `questengine serve`. It needs Node 18 or later, and nothing else.

import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";

const POLL_SECONDS = 25;
const WORTH_RETRYING = new Set([408, 502, 503, 504]);

/** The request as a whole was turned away. A refused command is not an error: see `reply.ok`. */
export class RequestError extends Error {
  constructor(status, { reason, detail, field }) {
    super(`${status} ${reason}: ${detail}`);
    Object.assign(this, { status, reason, field });
  }
}

export class QuestClient {
  /** `urls` is one server, or several on one database. It retries for `patience` milliseconds. */
  constructor(urls, token, { patience = 60_000 } = {}) {
    Object.assign(this, { urls: [urls].flat(), token, patience, current: 0 });
  }

  /**
   * Run commands in one commit. Each gets a request ID, so no retry can pay twice.
   * Bring your own `request_id` where the retry must also outlive this process.
   */
  run(...commands) {
    const body = commands.map((command) => ({ ...command, request_id: command.request_id ?? randomUUID() }));
    return this.request("POST", "/v1/commands", toJson(body));
  }

  /** A read, such as `/v1/players/1/journal`. */
  get(path) {
    return this.request("GET", path);
  }

  /**
   * Call `carryOut` for each effect, in order, and acknowledge it, until `signal` aborts.
   * A crash in between delivers an effect again: save its `id` with its result, and skip those seen.
   */
  async follow(carryOut, signal) {
    try {
      while (!signal?.aborted) {
        const effects = await this.request("GET", `/v1/outbox?wait=${POLL_SECONDS}`, undefined, signal);
        const ids = [];
        try {
          for (const effect of effects) {
            await carryOut(effect);
            ids.push(effect.id);
          }
        } finally {
          if (ids.length) await this.request("POST", "/v1/commands", toJson([{ type: "Ack", ids }]));
        }
      }
    } catch (error) {
      if (error !== signal?.reason) throw error;
    }
  }

  async request(method, path, body, signal) {
    let giveUp;
    for (let delay = 50; ; delay = Math.min(delay * 2, 2000)) {
      const server = this.current;
      try {
        return await this.#send(this.urls[server] + path, method, body, signal);
      } catch (error) {
        signal?.throwIfAborted();
        giveUp ??= Date.now() + this.patience;
        const isFinal = error instanceof RequestError && !WORTH_RETRYING.has(error.status);
        if (isFinal || Date.now() >= giveUp) throw error;
      }
      this.current = (server + 1) % this.urls.length;
      await pause(delay * (0.5 + Math.random()));
    }
  }

  async #send(url, method, body, signal) {
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    const timer = setTimeout(abort, (POLL_SECONDS + 10) * 1000);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", abort);
    try {
      const headers = { authorization: `Bearer ${this.token}`, "content-type": "application/json" };
      const response = await fetch(url, { method, headers, body, signal: attempt.signal });
      if (response.ok) return await response.json();
      // A proxy's own errors are not JSON.
      const fallback = { reason: "http", detail: response.statusText };
      throw new RequestError(response.status, await response.json().catch(() => fallback));
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }
}

/** JSON in which a BigInt is written as a number, digit for digit, so that it is a number in Lua too. */
function toJson(data) {
  const mark = randomUUID();
  const text = JSON.stringify(data, (_, value) => (typeof value === "bigint" ? `${mark}${value}` : value));
  return text.replaceAll(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
}
