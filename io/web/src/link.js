import { Status } from "./status.js";
import { Tickets } from "./tickets.js";

/** The shortest time between two requests for a status. */
const statusMs = 10;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/**
 * JSON in which nothing passes for something else: NaN would become null, which takes a filter out.
 * @param {object} value
 */
export function toJson(value) {
  return JSON.stringify(value, (_key, item) => {
    if (typeof item === "string") return item.toWellFormed();
    return typeof item === "number" && !Number.isFinite(item) ? String(item) : item;
  });
}

/** The page's end of the worklet. The calls of one task travel together, as module/host.hpp describes. */
export class Link {
  status = new Status(new Float64Array(), [], 0, 0);
  /** Whether calls are being made inside `at` or `sync`. */
  dated = false;
  closed = false;
  /** @type {(news: never) => void} Hears all that answers no ticket. */
  onNews = () => {};
  /** The context's time that is reaching the ears. */
  heardTime = () => 0;
  #port;
  #tickets = new Tickets();
  /** @type {string[]} */
  #lines = [];
  #serial = 0;
  #numbers = 0;
  /** @type {string[]} */
  #busNames = [];
  /** @type {Map<string, {serial: number, value: unknown}>} */
  #expected = new Map();
  /** @type {(() => void)[][]} For each scope that is open, what takes its calls back. */
  #undo = [];
  #asking = false;
  #holds = 0;

  /** @param {MessagePort} port */
  constructor(port) {
    this.#port = port;
    port.onmessage = ({ data }) => this.#hear(data);
    /** @type {Promise<{settings: import("./schema.js").Settings, latency: number}>} */
    this.opened = this.#tickets.issue(() => {});
  }

  /** A number that no other voice, cue or load has. */
  newNumber() {
    return ++this.#numbers;
  }

  /** @param {object} call @param {() => void} [undo] Called if the scope that the call is in throws. */
  send(call, undo) {
    if (this.closed) return;
    this.#write(toJson(call));
    if (undo) this.#undo.at(-1)?.push(undo);
  }

  /**
   * Sends a call that has a result.
   * @template [T=void]
   * @param {object} call
   * @returns {Promise<T>}
   */
  ask(call) {
    return this.#tickets.issue((ticket) =>
      this.send({ ...call, ticket }, () => this.#tickets.settle({ ticket })),
    );
  }

  /** Sends `at`, `sync` or `together` with the calls inside it, or nothing if they throw. @param {object} call @param {() => void} calls */
  scope(call, calls) {
    const [length, dated] = [this.#lines.length, this.dated];
    /** @type {(() => void)[]} */
    const undo = [];
    this.send(call);
    this.dated ||= "frame" in call || "point" in call;
    this.#undo.push(undo);
    try {
      calls();
      this.#write("");
      this.#undo.at(-2)?.push(...undo);
    } catch (error) {
      this.#lines.length = length;
      for (const step of undo) queueMicrotask(step);
      throw error;
    } finally {
      this.#undo.pop();
      this.dated = dated;
    }
  }

  /** The same for one that has a result. @template T @param {object} call @param {() => void} calls @returns {Promise<T>} */
  askScope(call, calls) {
    return this.#tickets.issue((ticket) => {
      this.scope({ ...call, ticket }, calls);
      this.#undo.at(-1)?.push(() => this.#tickets.settle({ ticket }));
    });
  }

  /**
   * Sends `call` ahead of the calls that have not left yet, and keeps those and all later ones back.
   * @param {object} call @returns {() => void} Lets them go.
   */
  hold(call) {
    ++this.#holds;
    this.#port.postMessage({ calls: encoder.encode(toJson(call)) });
    return () => void (--this.#holds, this.#flush());
  }

  /**
   * Notes what the last call has set, for getters to give until the engine has reported on that call.
   * @param {string} key @param {unknown} value
   */
  expect(key, value) {
    if (!this.dated && !this.closed) this.#expected.set(key, { serial: this.#serial, value });
  }

  /** @template T @param {string} key @param {T} reported @returns {T} */
  latest(key, reported) {
    return /** @type {T | undefined} */ (this.#expected.get(key)?.value) ?? reported;
  }

  /** @param {string} cause */
  close(cause) {
    this.closed = true;
    this.#port.postMessage({ close: true });
    this.#port.onmessage = null;
    this.#tickets.end(cause);
  }

  /** @param {string} line */
  #write(line) {
    ++this.#serial;
    if (this.#lines.push(line) === 1) queueMicrotask(() => this.#flush());
  }

  #flush() {
    if (this.#holds > 0) return;
    const calls = encoder.encode(this.#lines.splice(0).join("\n"));
    this.#port.postMessage({ calls, serial: this.#serial }, [calls.buffer]);
  }

  /** @param {{news: Uint8Array[], status?: Float64Array, serial: number, time: number}} message */
  #hear({ news, status, serial, time }) {
    const items = news.map((bytes) => JSON.parse(decoder.decode(bytes)));
    this.#busNames = items.findLast((item) => item.buses)?.buses ?? this.#busNames;
    if (status) this.status = new Status(status, this.#busNames, serial, time);
    for (const [key, expected] of this.#expected) if (expected.serial <= serial) this.#expected.delete(key);
    if (!this.#asking) setTimeout(() => this.#askForStatus(), statusMs);
    this.#asking = true;
    for (const item of items) {
      if ("ticket" in item) this.#tickets.settle(item);
      else if (!item.buses) this.onNews(/** @type {never} */ (item));
    }
  }

  #askForStatus() {
    this.#asking = false;
    this.#port.postMessage({ wantsStatus: true });
  }
}
