import { voiceParams } from "./schema.js";

/**
 * The sound that an entity should be making. What it leaves out is the sound definition's. With a `position`, it
 * is spatial.
 * @typedef {import("./schema.js").PlayKeys & {sound?: string, playOnAwake?: boolean, enabled?: boolean}} EmitterSettings
 */

/** The declarative form of a voice, for entity systems: set it every frame, and only what changed is sent. */
export class Emitter {
  #audio;
  #definitions;
  /** @type {EmitterSettings} */
  #settings = { enabled: false };
  /** @type {import("./voice.js").Voice | undefined} */
  #voice;

  /**
   * Emitters come from `emitter`.
   * @param {import("./engine.js").Engine} audio @param {Map<string, object>} definitions
   */
  constructor(audio, definitions) {
    this.#audio = audio;
    this.#definitions = definitions;
  }

  /** Brings the voice in line with `settings`. Disabling it stops the voice. @param {EmitterSettings} settings */
  set(settings) {
    const [from, to] = [this.#settings, { ...structuredClone(settings), enabled: settings.enabled ?? true }];
    const sameSound = to.sound === from.sound;
    this.#settings = to;
    if (to.enabled && sameSound) this.#change(from, to);
    else this.stop();
    const awakens = to.enabled && (!from.enabled || !sameSound || !from.playOnAwake);
    if (awakens && to.playOnAwake && !this.#voice?.playing()) this.play();
  }

  /** Starts the sound from its beginning, if enabled. */
  play() {
    const { sound, enabled, ...options } = this.#settings;
    if (!sound || !enabled) return undefined;
    delete options.playOnAwake;
    this.stop();
    return (this.#voice = this.#audio.play(sound, options));
  }

  /** Stops the voice until the next `play` or awakening. @param {number} [over] */
  stop(over) {
    this.#voice?.stop(over);
  }

  /** The latest voice, which may have ended. */
  voice() {
    return this.#voice;
  }

  /** @param {Record<string, unknown>} from @param {Record<string, unknown>} to */
  #change(from, to) {
    const defined = /** @type {Record<string, unknown>} */ (this.#definitions.get(String(to.sound)) ?? {});
    // The space's `doppler` is a scale of its own, and no default.
    /** @type {Record<string, unknown>} */
    const space = { radius: 1, ...this.#audio.options().space, doppler: undefined };
    const others = { bus: { usual: "sfx", scaled: false }, sends: { usual: [], scaled: false } };
    const changes = Object.entries({ ...voiceParams, ...others })
      .filter(([key]) => from[key] !== to[key] && JSON.stringify(from[key]) !== JSON.stringify(to[key]))
      .map(([key, { usual, scaled }]) => [
        key,
        to[key] ?? (scaled ? usual : (defined[key] ?? space[key] ?? usual)),
      ]);
    if (changes.length > 0) this.#voice?.set(Object.fromEntries(changes));
  }
}
