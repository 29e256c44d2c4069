import { voiceParams } from "./schema.js";

/** @typedef {Omit<import("./schema.js").SetAction, "do" | "id" | "sound" | "over" | "sync" | "syncTo">} VoiceValues */
/**
 * A setter for each value, such as `setVolume` and `setGainDb`. `over` is the ramp's length in seconds.
 * @typedef {{[Key in keyof VoiceValues as `set${Capitalize<Key>}`]-?:
 *   (value: Exclude<VoiceValues[Key], undefined>, over?: number) => boolean}} VoiceSetters
 */

/** @type {new () => VoiceSetters} */
const WithSetters = /** @type {never} */ (class {});
for (const key of ["bus", "sends", "layers", ...Object.keys(voiceParams)]) {
  /** @this {Voice} @param {unknown} value @param {number} [over] */
  WithSetters.prototype[`set${key[0].toUpperCase()}${key.slice(1)}`] = function (value, over) {
    return this.set({ [key]: value }, over);
  };
}

/**
 * Lets a voice's getters give these values before the engine has reported them.
 * @param {import("./link.js").Link} link @param {number} id @param {VoiceValues} values
 */
export function expectValues(link, id, values) {
  for (const key of /** @type {const} */ (["volume", "pan", "pitch"])) {
    const [value, { low, high }] = [values[key], voiceParams[key]];
    if (Number.isFinite(value)) link.expect(`${id} ${key}`, Math.min(Math.max(Number(value), low), high));
  }
  if (values.loop !== undefined) link.expect(`${id} loop`, values.loop);
}

/**
 * One playing of a sound. Once it has ended it does nothing, and its setters give false. Dropping it never stops it.
 * Times are seconds.
 */
export class Voice extends WithSetters {
  #link;
  #alive;
  #heard = { seeks: 0, place: -Infinity };

  /**
   * Voices come from `play`.
   * @param {import("./link.js").Link} link @param {{has(id: number): boolean}} alive
   * @param {number} id @param {string} sound
   */
  constructor(link, alive, id, sound) {
    super();
    this.#link = link;
    this.#alive = alive;
    /** Never reused; 0 if there is no voice. @readonly */
    this.id = id;
    /** The name played. @readonly */
    this.sound = sound;
  }

  /** Changes several values at once. @param {VoiceValues} values @param {number} [over] */
  set(values, over) {
    if (!this.#act({ ...values, do: "set", over })) return false;
    expectValues(this.#link, this.id, values);
    return true;
  }
  /** Makes it a plain voice again. @param {number} [over] */
  clearPosition(over) {
    return this.set({ position: null }, over);
  }
  /** @param {string} layer One of its definition's. @param {number} volume 0..1. @param {number} [over] */
  setLayer(layer, volume, over) {
    return this.set({ layers: { [layer]: volume } }, over);
  }
  /** Gives it a value of its own for a parameter. @param {string} name @param {number} value @param {number} [over] */
  setParameter(name, value, over) {
    return this.#act({ do: "parameter", name, to: value, over });
  }
  /**
   * Moves the fade stage, which multiplies the volume, to 0..1.
   * @param {number} gain @param {number} [over] @param {import("./schema.js").FadeAction["curve"]} [curve]
   */
  fadeTo(gain, over, curve) {
    return this.#act({ do: "fade", to: gain, over, curve });
  }
  /** Moves to a place in the sound. @param {number} to */
  seek(to) {
    return this.#act({ do: "seek", to: Math.max(to, 0) }, "time", Math.max(to, 0));
  }
  /** Ends the voice, after a fade of at least 5 ms. @param {number} [over] */
  stop(over) {
    return this.#act({ do: "stop", over }, "state", "stopping");
  }
  /** Holds it in place. A music track takes every other track with it. @param {number} [over] */
  pause(over) {
    return this.#act({ do: "pause", over }, "state", this.playing() ? "paused" : this.state());
  }
  /** Undoes `pause`. @param {number} [over] */
  resume(over) {
    return this.#act({ do: "resume", over }, "state", this.state() === "paused" ? "playing" : this.state());
  }

  /** Where the voice is in its life. @returns {import("./status.js").VoiceState} */
  state() {
    return this.#alive.has(this.id) ? this.#read("state", "loading") : "ended";
  }
  /** True while loading or playing. */
  playing() {
    return this.state() === "loading" || this.state() === "playing";
  }
  /** True while it keeps time without being mixed. */
  isVirtual() {
    return this.#read("isVirtual", false);
  }
  /** How far into the sound it is. */
  position() {
    return this.#read("time", 0);
  }
  /**
   * The place that is reaching the ears now, for rhythm games. It moves smoothly, leaves out the limiter's and the
   * browser's delay, counts on across loops, and never steps back but for a seek.
   */
  heardPosition() {
    const { status } = this.#link;
    const pace = this.#alive.has(this.id) && status.voices.get(this.id)?.pace;
    if (!pace) return 0;
    const since = pace.since + this.#link.heardTime() - status.time;
    const place = pace.place + (pace.stands ? Math.min(since, 0) : since) * pace.speed;
    const before = this.#heard.seeks === pace.seeks ? this.#heard.place : -Infinity;
    this.#heard = { seeks: pace.seeks, place: Math.max(place, pace.floor, before) };
    return this.#heard.place;
  }
  /** What links and snapshots are doing to it. @returns {Promise<import("./reports.js").Driven[]>} */
  driven() {
    return this.#link.ask({ call: "driven", voice: String(this.id) });
  }
  /** The sound's length; 0 while unknown. */
  duration() {
    return this.#read("duration", 0);
  }
  /** As last set; 0 once the voice has ended. */
  volume() {
    return this.#read("volume", 0);
  }
  /** As last set. */
  pan() {
    return this.#read("pan", 0);
  }
  /** As last set; 0 once the voice has ended. */
  pitch() {
    return this.#read("pitch", 0);
  }
  /** As last set. */
  looping() {
    return this.#read("loop", false);
  }

  /** @param {object} event @param {string} [key] What it changes. @param {unknown} [value] */
  #act(event, key, value) {
    if (!this.#alive.has(this.id)) return false;
    this.#link.send({ event: { ...event, id: String(this.id) } });
    if (key) this.#link.expect(`${this.id} ${key}`, value);
    return true;
  }

  /** @typedef {NonNullable<ReturnType<import("./status.js").Status["voices"]["get"]>>} Reported */
  /** @template {keyof Reported} Key @param {Key} key @param {Reported[Key]} blank @returns {Reported[Key]} */
  #read(key, blank) {
    if (!this.#alive.has(this.id)) return blank;
    return this.#link.latest(`${this.id} ${key}`, this.#link.status.voices.get(this.id)?.[key] ?? blank);
  }
}
