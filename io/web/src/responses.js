/** The impulse responses that the mixer holds. An edit needs its own to be there, so the calls wait for a new one. */
export class Responses {
  #link;
  #loads;
  #urlOf;
  /** @type {Map<string, number>} By URL, the number that the mixer holds it under. */
  #held = new Map();

  /**
   * @param {import("./link.js").Link} link
   * @param {Map<number, (news: import("./preload.js").LoadNews) => void>} loads
   * @param {(name: string) => string} urlOf
   */
  constructor(link, loads, urlOf) {
    this.#link = link;
    this.#loads = loads;
    this.#urlOf = urlOf;
  }

  /** Gives the URL of a response that the next call is to name. @param {string} name */
  need = (name) => {
    const url = this.#urlOf(name);
    if (this.#held.has(url)) return url;
    const holding = this.#link.newNumber();
    this.#held.set(url, holding);
    const release = this.#link.hold({ call: "response", sound: url, holding });
    this.#loads.set(holding, ({ clips }) => {
      if (!clips) return;
      // The edit fails with the cause, and a later one tries again.
      if ("error" in clips[0]) this.drop(url);
      this.#loads.delete(holding);
      release();
    });
    return url;
  };

  /** Lets go of one, or with no URL of all. Effects keep what they use. @param {string} [url] */
  drop(url) {
    for (const [each, holding] of this.#held) {
      if (url !== undefined && each !== url) continue;
      this.#held.delete(each);
      this.#link.send({ call: "release", holding });
    }
  }
}
