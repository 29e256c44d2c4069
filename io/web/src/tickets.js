/** @typedef {{ticket: number, value?: unknown, error?: string}} Reply */

/** Promises that another thread settles, each by its number. */
export class Tickets {
  /** @type {Map<number, {resolve: (value: never) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #next = 0;
  /** @type {Error | undefined} */
  #ended;

  /**
   * @template T
   * @param {(ticket: number) => void} send
   * @returns {Promise<T>}
   */
  issue(send) {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const ticket = this.#next++;
      send(ticket);
      this.#waiting.set(ticket, { resolve, reject });
    });
  }

  /** @param {Reply} reply */
  settle({ ticket, value, error }) {
    const promise = this.#waiting.get(ticket);
    this.#waiting.delete(ticket);
    if (error === undefined) promise?.resolve(/** @type {never} */ (value ?? undefined));
    else promise?.reject(new Error(error));
  }

  /** Rejects those that wait, and all later ones. @param {string} cause */
  end(cause) {
    this.#ended ??= new Error(cause);
    for (const ticket of this.#waiting.keys()) this.settle({ ticket, error: cause });
  }
}
