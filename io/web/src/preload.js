/**
 * @typedef {object} ClipInfo A loaded sound.
 * @property {number} rate
 * @property {number} channels
 * @property {number} frames
 * @property {number} duration Seconds.
 * @property {number} bytes
 * @property {boolean} compressed
 * @property {{start: number, end: number} | null} loop The file's own loop points, in frames.
 */
/** @typedef {{holding: number, progress?: number, clips?: (ClipInfo | {error: string})[]}} LoadNews */

/** Loads under way. It holds its clips in the cache until `release`, or until it is garbage. */
export class Preload {
  static #garbage = new FinalizationRegistry((/** @type {() => void} */ release) => release());
  #state = { progress: 0, clips: /** @type {LoadNews["clips"]} */ (undefined) };
  #settled;
  #release;

  /**
   * Preloads come from `preload`.
   * @param {import("./link.js").Link} link
   * @param {Map<number, (news: LoadNews) => void>} waiting Where it is to hear of its progress.
   * @param {object} call
   */
  constructor(link, waiting, call) {
    const holding = link.newNumber();
    this.#settled = follow(waiting, holding, this.#state);
    this.#release = releaser(link, holding, this.#settled);
    const fail = (/** @type {string} */ error) => waiting.get(holding)?.({ holding, clips: [{ error }] });
    if (link.closed) fail("the engine has been closed");
    link.send({ ...call, holding }, () => fail("the load was cancelled"));
    Preload.#garbage.register(this, this.#release);
  }

  /** The share of the files that have loaded or failed, 0..1. */
  progress() {
    return this.#state.progress;
  }
  /** True once all have. */
  done() {
    return this.#state.clips !== undefined;
  }
  /** Once all have, why those that failed did. */
  errors() {
    return this.#state.clips?.flatMap((clip) => ("error" in clip ? [new Error(clip.error)] : [])) ?? [];
  }
  /** Gives a clip for each file, or rejects with the first error. */
  async wait() {
    await this.#settled;
    for (const error of this.errors()) throw error;
    return /** @type {ClipInfo[]} */ (this.#state.clips);
  }
  /** Lets the cache evict its clips, once they have loaded. */
  release() {
    this.#release();
  }
}

// These are apart from the class, since a closure over a Preload would keep it from being collected.

/**
 * @param {Map<number, (news: LoadNews) => void>} waiting @param {number} holding
 * @param {{progress: number, clips: LoadNews["clips"]}} state
 * @returns {Promise<void>}
 */
function follow(waiting, holding, state) {
  return new Promise((resolve) => {
    waiting.set(holding, ({ progress = 1, clips }) => {
      Object.assign(state, { progress, clips });
      if (!clips) return;
      waiting.delete(holding);
      resolve();
    });
  });
}

/** @param {import("./link.js").Link} link @param {number} holding @param {Promise<void>} settled */
function releaser(link, holding, settled) {
  return () => void settled.then(() => link.send({ call: "release", holding }));
}
