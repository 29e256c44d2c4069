import { expectValues, Voice } from "./voice.js";

/**
 * How to play a sound. `start` is the frame of `now()` to begin on, and `onEnd` is called if the voice finishes.
 * @typedef {import("./schema.js").PlayKeys & {start?: number, onEnd?: () => void}} PlayOptions
 * @typedef {PlayOptions & Pick<import("./schema.js").MusicAction, "crossFade" | "follow">} MusicOptions
 */
/**
 * @typedef {object} EngineEvent Something that happened. Fields that do not apply to its kind are absent.
 * @property {"voiceEnded" | "underrun" | "warning" | "beat" | "marker"} kind
 * @property {string} message The cause, in words.
 * @property {number} frame When, on the engine's clock.
 * @property {Voice} [voice]
 * @property {string} [sound] The name played.
 * @property {string} [bus]
 * @property {"finished" | "stopped" | "stolen" | "rejected" | "failed"} [outcome]
 * @property {string} [reason] Such as "endOfSound", "poolFull" or "unreadable".
 * @property {number | null} [start] The voice's first frame, if it ever began.
 * @property {Voice} [rival] For a stolen voice, the play that took its place, if that is still alive.
 * @property {number} [beat] The beat's number in the sound, from 0.
 * @property {number} [bar] Its bar's, likewise.
 * @property {number} [beatInBar] 0 on a bar line.
 * @property {string} [marker] The marker's name.
 */
/** @typedef {{event: EngineEvent, voice?: number, rival?: number}} EventNews */

/** The plays that have not ended, and the delivery of events. */
export class Voices {
  /** @type {Map<number, {voice: Voice, name: string, onEnd?: () => void}>} */
  alive = new Map();
  /** @type {Set<(event: EngineEvent) => void>} */
  observers = new Set();
  #link;
  #log;

  /** @param {import("./link.js").Link} link @param {(message: string) => void} log */
  constructor(link, log) {
    this.#link = link;
    this.#log = log;
  }

  /** @param {number} id @returns {Voice} One that has ended, if none has that id. */
  find(id) {
    return this.alive.get(id)?.voice ?? new Voice(this.#link, this.alive, 0, "");
  }

  /** @param {"play" | "music"} verb @param {string} sound @param {string} name The engine's. @param {MusicOptions} options */
  play(verb, sound, name, { start, onEnd, ...keys }) {
    const link = this.#link;
    const id = link.newNumber();
    const voice = new Voice(link, this.alive, id, sound);
    if (link.closed) return voice;
    const end = { kind: /** @type {const} */ ("voiceEnded"), outcome: /** @type {const} */ ("stopped") };
    const event = { ...end, reason: "requested", message: "it was stopped", frame: link.status.clock };
    link.send({ event: { ...keys, do: verb, sound: name, id: String(id) }, start, plays: id }, () =>
      this.deliver({ event, voice: id }),
    );
    this.alive.set(id, { voice, name, onEnd });
    expectValues(link, id, { volume: 1, pitch: 1, loop: verb === "music", ...keys });
    if (verb === "music") link.expect("music", id);
    return voice;
  }

  /** @param {EventNews} news */
  deliver({ event, voice = 0, rival = 0 }) {
    const play = this.alive.get(voice);
    event.frame ??= this.#link.status.clock;
    if (!event.bus) delete event.bus;
    if (play) Object.assign(event, { voice: play.voice, sound: play.voice.sound });
    if (this.alive.has(rival)) event.rival = this.find(rival);
    if (event.kind === "voiceEnded") this.alive.delete(voice);

    if (event.kind === "warning" || event.kind === "underrun" || event.outcome === "failed") {
      const named = !play || event.message.includes(play.name);
      guarded(() => this.#log(named ? event.message : `${play.voice.sound}: ${event.message}`));
    }
    for (const observer of [...this.observers]) guarded(() => observer(event));
    if (event.outcome === "finished" && play?.onEnd) guarded(play.onEnd);
  }
}

/** A callback that throws must not cost the others their events. @param {() => void} callback */
function guarded(callback) {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
}
