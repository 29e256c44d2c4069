import { withResponses } from "./files.js";

/** @import { BusSettings, DuckRule, Effect, Mix, Send } from "./schema.js" */

/**
 * The bus of one name. An edit's promise rejects, and nothing changes, if it would make a cycle or if the bus or
 * a name in it is unknown. `over` is a ramp's length in seconds.
 */
export class Bus {
  #link;
  #responses;

  /**
   * Buses come from `bus` and `createBus`.
   * @param {import("./link.js").Link} link @param {import("./responses.js").Responses} responses @param {string} name
   */
  constructor(link, responses, name) {
    this.#responses = responses;
    this.#link = link;
    /** @readonly */
    this.name = name;
  }

  /** Changes several settings at once. @param {Omit<BusSettings, "name">} settings @param {number} [over] */
  set(settings, over) {
    const { name } = this;
    const done = this.#link.ask({
      event: { ...withResponses(settings, this.#responses.need), do: "bus", name, over },
      needs: name,
    });
    const { volume, pitch, muted } = settings;
    if (Number.isFinite(volume))
      this.#link.expect(`volume ${name}`, Math.min(Math.max(Number(volume), 0), 1));
    if (Number.isFinite(pitch))
      this.#link.expect(`pitch ${name}`, Math.min(Math.max(Number(pitch), 1 / 64), 8));
    if (muted !== undefined) this.#link.expect(`muted ${name}`, muted);
    return done;
  }
  /** @param {number} volume 0..1. @param {number} [over] */
  setVolume(volume, over) {
    return this.set({ volume }, over);
  }
  /** Multiplies the pitch of its voices and of those under it. @param {number} pitch @param {number} [over] */
  setPitch(pitch, over) {
    return this.set({ pitch }, over);
  }
  /** The volume stays as set. @param {boolean} muted @param {number} [over] */
  setMuted(muted, over) {
    return this.set({ muted }, over);
  }
  /** Replaces the chain. @param {Effect[]} effects @param {number} [over] */
  setEffects(effects, over) {
    return this.set({ effects }, over);
  }
  /** Replaces one effect, which ramps if its type stays. @param {number} index @param {Effect} effect @param {number} [over] */
  setEffect(index, effect, over) {
    const mix = { buses: [withResponses({ name: this.name, effects: [effect] }, this.#responses.need)] };
    return this.#link.ask({ call: "setEffect", name: this.name, amount: index, mix, over });
  }
  /** Replaces the duck rules with one, or none. @param {DuckRule | null} rule */
  setDucking(rule) {
    return this.set({ duck: rule });
  }
  /** Replaces the duck rules; the lowest gain wins. @param {DuckRule[]} rules */
  setDuckRules(rules) {
    return this.set({ duck: rules });
  }
  /** @param {Send[]} sends @param {number} [over] */
  setSends(sends, over) {
    return this.set({ sends }, over);
  }
  /** @param {string} parent @param {number} [over] */
  setParent(parent, over) {
    return this.set({ parent }, over);
  }
  /** Crossfades its voices and children to its parent. @param {number} [over] */
  remove(over) {
    return this.set({ remove: true }, over);
  }

  /** Stops the voices of this bus and of those under it. @param {number} [over] */
  stop(over) {
    this.#link.send({ event: { do: "stop", bus: this.name, over } });
  }
  /** Holds those voices, and any played there later. @param {number} [over] */
  pause(over) {
    this.#link.send({ event: { do: "pause", bus: this.name, over } });
    this.#link.expect(`paused ${this.name}`, true);
  }
  /** Undoes `pause`. @param {number} [over] */
  resume(over) {
    this.#link.send({ event: { do: "resume", bus: this.name, over } });
    this.#link.expect(`paused ${this.name}`, false);
  }
  /** Like `stop`, and silences the effects' tails too. */
  clear() {
    this.#link.send({ call: "clear", name: this.name });
  }

  /** Everything that is set on it; undefined if there is no such bus. */
  async settings() {
    const mix = /** @type {Mix} */ (await this.#link.ask({ call: "mix" }));
    return mix.buses?.find(({ name }) => name === this.name);
  }
  /** As last set. */
  volume() {
    return this.#link.latest(`volume ${this.name}`, this.#reported()?.volume ?? 0);
  }
  /** As last set. */
  pitch() {
    return this.#link.latest(`pitch ${this.name}`, this.#reported()?.pitch ?? 1);
  }
  /** As last set. */
  muted() {
    return this.#link.latest(`muted ${this.name}`, this.#reported()?.muted ?? false);
  }
  /** Whether `pause` holds this bus itself. */
  paused() {
    return this.#link.latest(`paused ${this.name}`, this.#reported()?.paused ?? false);
  }
  /** Its levels over the last 100 ms or so, after its fader. */
  meter() {
    return this.#reported()?.meter ?? { peak: 0, rms: 0, duckGain: 1, reductionDb: 0 };
  }

  #reported() {
    return this.#link.status.buses.get(this.name);
  }
}
