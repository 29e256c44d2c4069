import { Bus } from "./bus.js";
import { Emitter } from "./emitter.js";
import { Preload } from "./preload.js";
import { Voices } from "./voices.js";

/** @import { Action, ListenerAction, Mix, Settings, SoundDefinition } from "./schema.js" */
/** @import { EngineEvent, EventNews, MusicOptions, PlayOptions } from "./voices.js" */
/** @import { LoadNews } from "./preload.js" */
/** @import { Voice } from "./voice.js" */

/** @typedef {string | URL} Sound A definition's name, or a URL. A relative one starts from the engine's root. */
/** @typedef {"decoded" | "compressed"} Storage How a clip is held. A compressed one is decoded as it plays. */
/**
 * @typedef {{voice: Voice, sound: string, bus: string, state: import("./status.js").VoiceState, begun: boolean,
 *   isVirtual: boolean, music: boolean, loop: boolean, priority: number, position: number, duration: number,
 *   volume: number, fade: number, distanceGain: number, distance: number | null, pan: number, pitch: number,
 *   gainDb: number, start: number | null}} VoiceInfo
 */
/**
 * @typedef {object} Parts What `open` puts together.
 * @property {import("./link.js").Link} link
 * @property {import("./loader.js").Loader} loader
 * @property {import("./output.js").Output} output
 * @property {GainNode} node
 * @property {Mix} mix
 * @property {Settings} settings
 * @property {number} latency
 * @property {string} root
 * @property {(message: string) => void} log
 */

/** A mixer that plays on the page. Times are seconds, and `over` is the length of a ramp. */
export class Engine {
  #parts;
  #link;
  #voices;
  /** @type {Map<string, object>} The definitions, whose names are no URLs. */
  #definitions;
  /** @type {Map<number, (news: LoadNews) => void>} */
  #loads = new Map();
  #now = 0;

  /** Engines come from `open`. @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    this.#link = parts.link;
    this.#voices = new Voices(parts.link, parts.log);
    this.#definitions = new Map(Object.entries(parts.mix.sounds ?? {}));
    /** The audio context. @readonly */
    this.context = parts.output.context;
    /** The engine's stereo output, which is connected to the context's destination. @readonly @type {AudioNode} */
    this.node = parts.node;
    parts.link.onNews = (/** @type {EventNews | LoadNews} */ news) =>
      "event" in news ? this.#voices.deliver(news) : this.#loads.get(news.holding)?.(news);
    parts.loader.onWarning = (message) =>
      this.#voices.deliver({ event: { kind: "warning", message, frame: this.now() } });
  }

  /** Calls `onEvent` with every event, until the function that it gives is called. @param {(event: EngineEvent) => void} onEvent */
  observe(onEvent) {
    this.#voices.observers.add(onEvent);
    return () => void this.#voices.observers.delete(onEvent);
  }

  /** Always gives a voice at once. A play that fails says so in its end event. @param {Sound} sound @param {PlayOptions} [options] */
  play(sound, options = {}) {
    return this.#voices.play("play", String(sound), this.#nameOf(sound), options);
  }
  /** Streams a track in place of the current one. @param {Sound} sound @param {MusicOptions} [options] */
  playMusic(sound, options = {}) {
    return this.#voices.play("music", String(sound), this.#nameOf(sound), options);
  }
  /** The current track, or a voice that has ended. */
  music() {
    return this.voice(this.#link.latest("music", this.#link.status.music));
  }
  /** The voice with this id, or one that has ended. @param {number} id */
  voice(id) {
    return this.#voices.find(id);
  }
  /** Every voice that has not ended, in order of play. @returns {Promise<VoiceInfo[]>} */
  async voices() {
    const infos = /** @type {(VoiceInfo & {voice: number})[]} */ (await this.#link.ask({ call: "voices" }));
    return infos.map((info) => ({
      ...info,
      voice: this.voice(info.voice),
      sound: this.voice(info.voice).sound,
    }));
  }
  /** The voices that were played under one name, oldest first. @param {Sound} sound */
  voicesOf(sound) {
    const wanted = this.#nameOf(sound);
    return [...this.#voices.alive.values()].filter(({ name }) => name === wanted).map(({ voice }) => voice);
  }
  /** A silent emitter, until its first `set`. */
  emitter() {
    return new Emitter(this, this.#definitions);
  }

  /**
   * Does what an event of a scene would. An `id` is that of a voice, as text.
   * @param {Exclude<Action, {do: "play" | "music"}>} action
   */
  do(action) {
    const named =
      "sound" in action && action.sound !== undefined ? { sound: this.#nameOf(action.sound) } : {};
    this.#link.send({ event: { ...action, ...named } });
  }
  /** @param {Sound} sound @param {number} [over] */
  stopSound(sound, over) {
    this.do({ do: "stop", sound: String(sound), over });
  }
  /** @param {Sound} sound @param {number} [over] */
  pauseSound(sound, over) {
    this.do({ do: "pause", sound: String(sound), over });
  }
  /** @param {Sound} sound @param {number} [over] */
  resumeSound(sound, over) {
    this.do({ do: "resume", sound: String(sound), over });
  }
  /** @param {Sound} sound @param {number} volume @param {number} [over] */
  setSoundVolume(sound, volume, over) {
    this.do({ do: "set", sound: String(sound), volume, over });
  }
  /** Stops every voice, music included. @param {number} [over] */
  stopAll(over) {
    this.do({ do: "stop", over });
  }
  /** Pauses every voice alive now. Later plays are heard. @param {number} [over] */
  pauseAll(over) {
    this.do({ do: "pause", over });
  }
  /** Clears every voice's pause and every bus's. @param {number} [over] */
  resumeAll(over) {
    this.do({ do: "resume", over });
  }
  /** @param {number} [over] */
  stopMusic(over) {
    this.do({ do: "stopMusic", over });
    this.#link.expect("music", 0);
  }
  /** What is left out stays as it is. @param {Omit<ListenerAction, "do" | "over">} listener @param {number} [over] */
  setListener(listener, over) {
    this.do({ ...listener, do: "listener", over });
  }
  /** Its position and angle, as the engine last reported them. */
  listener() {
    return this.#link.status.listener;
  }

  /** @param {string} name */
  bus(name) {
    return new Bus(this.#link, name);
  }
  /** Makes a bus, unless it exists. Later calls may name it without waiting. @param {string} name */
  async createBus(name, parent = "master") {
    await this.#link.ask({ call: "createBus", name, parent });
    return this.bus(name);
  }
  /** Every bus, in order of creation. */
  buses() {
    return [...this.#link.status.buses.keys()].map((name) => this.bus(name));
  }
  /** Adds or replaces a definition. @param {string} name @param {SoundDefinition} definition */
  defineSound(name, definition) {
    return this.apply({ sounds: { [name]: definition } });
  }
  /** @param {string} name */
  undefineSound(name) {
    this.#definitions.delete(name);
    this.#link.send({ call: "undefineSound", name });
  }
  /** @param {string} name */
  async soundDefinition(name) {
    return new Map(Object.entries((await this.mix()).sounds ?? {})).get(name);
  }
  /** Edits buses and defines sounds, all or nothing. @param {Mix} mix @param {number} [over] */
  async apply(mix, over) {
    const sounds = Object.entries(mix.sounds ?? {}).map(([name, sound]) => {
      const files = [sound.files ?? []].flat().map((file) => this.#urlOf(file));
      return /** @type {const} */ ([name, { ...sound, files }]);
    });
    const added = sounds.filter(([name]) => !this.#definitions.has(name));
    for (const [name, sound] of sounds) this.#definitions.set(name, sound);
    try {
      await this.#link.ask({ call: "apply", mix: { ...mix, sounds: Object.fromEntries(sounds) }, over });
    } catch (error) {
      for (const [name] of added) this.#definitions.delete(name);
      throw error;
    }
  }
  /** Applies a mix file or an Estella project. @param {string | URL} file @param {number} [over] */
  async loadMix(file, over) {
    await this.apply((await this.#parts.loader.readMix(file, this.#parts.root)).mix, over);
  }
  /** The buses and definitions as they stand. @returns {Promise<Mix>} */
  mix() {
    return this.#link.ask({ call: "mix" });
  }

  /** The clock: how many frames have been rendered. It stands still until the first gesture. */
  now() {
    const { rate = 0, quantum = 1 } = this.#parts.settings;
    const { clock, time } = this.#link.status;
    const since = Math.round(((this.context.currentTime - time) * rate) / quantum) * quantum;
    return (this.#now = Math.max(this.#now, clock + since));
  }
  /**
   * Runs `calls` at once, dated `frame`.
   * @param {number} frame @param {() => void} calls
   * @returns {{cancel: () => Promise<boolean>}} `cancel` takes them back, and gives false if it is too late.
   */
  at(frame, calls) {
    if (!(Math.abs(frame) <= Number.MAX_SAFE_INTEGER)) throw new RangeError(`${frame} is not a frame`);
    const date = { frame: Math.round(frame), cue: this.#link.newNumber() };
    this.#link.scope({ call: "at", ...date }, calls);
    return { cancel: () => this.#link.ask({ call: "cancel", ...date }) };
  }
  /** Runs `calls` at once. They are heard together, once all their sounds are ready. @param {() => void} calls */
  together(calls) {
    this.#link.scope({ call: "together" }, calls);
  }
  /** The frames that the limiter's look-ahead delays the output by. */
  latency() {
    return this.#parts.latency;
  }
  /** The settings in force. @returns {Readonly<Required<Omit<Settings, "cacheBytes">>>} */
  options() {
    return /** @type {Required<Settings>} */ (this.#parts.settings);
  }
  /** Voice counts and totals. */
  stats() {
    return this.#link.status.stats;
  }
  /** Fills `bins`, a power of two from 16 to 16,384 of them, from 0 Hz to Nyquist. @param {Uint8Array<ArrayBuffer>} bins */
  spectrum(bins) {
    this.#parts.output.spectrum(this.node, bins);
  }

  /** Loads a file into the cache, ahead of any preloads. @param {Sound} file @param {Storage} [storage] */
  load(file, storage) {
    return this.#loadOne({ call: "load", sounds: [this.#nameOf(file)], storage });
  }
  /** Starts loading a file, or all the files of a definition. @param {Sound} sound @param {Storage} [storage] */
  preload(sound, storage) {
    return this.preloadMany([sound], storage);
  }
  /** @param {Sound[]} sounds @param {Storage} [storage] */
  preloadMany(sounds, storage) {
    return new Preload(this.#link, this.#loads, {
      call: "preload",
      sounds: sounds.map((it) => this.#nameOf(it)),
      storage,
    });
  }
  /**
   * Loads a file's bytes as a clip of that name, which stays until it is unloaded.
   * @param {string} name @param {BlobPart} bytes @param {Storage} [storage]
   */
  loadFromMemory(name, bytes, storage) {
    const url = URL.createObjectURL(new Blob([bytes]));
    return this.#loadOne({ call: "add", sound: this.#nameOf(name), url, storage }).finally(() =>
      URL.revokeObjectURL(url),
    );
  }
  /** Stops a sound's voices, and frees its clips. @param {Sound} sound */
  unload(sound) {
    this.do({ do: "unload", sound: String(sound) });
  }
  /** The same for every clip in the cache. */
  unloadAll() {
    this.#link.send({ call: "unloadAll" });
  }
  /** The cache's count of clips, and its bytes, budget and evictable bytes. */
  cacheStats() {
    return this.#link.status.cache;
  }
  /** Evicts unused clips until the cache is within `bytes`. */
  trimCache(bytes = 0) {
    return this.#link.ask({ call: "trimCache", amount: bytes });
  }
  /** Sets the budget, and trims to it. @param {number} bytes */
  setCacheBudget(bytes) {
    return this.#link.ask({ call: "setCacheBudget", amount: bytes });
  }

  /** Fades out, and suspends the context and the clock. No gesture undoes it. */
  suspendDevice() {
    return this.#parts.output.suspend(this.#parts.node);
  }
  /** Undoes `suspendDevice`. */
  resumeDevice() {
    this.#parts.output.resume();
  }
  /** Ends the sound and the threads. Events not yet delivered are dropped, and promises reject. */
  async close() {
    const error = "the engine has been closed";
    this.#link.close(error);
    this.#parts.loader.close();
    this.#voices.alive.clear();
    for (const [holding, hear] of this.#loads) hear({ holding, clips: [{ error }] });
    this.node.disconnect();
    await this.#parts.output.close();
  }

  /** @param {object} call */
  async #loadOne(call) {
    const preload = new Preload(this.#link, this.#loads, call);
    preload.release();
    return (await preload.wait())[0];
  }

  /** What the engine knows a sound by. @param {Sound} sound */
  #nameOf(sound) {
    const name = String(sound);
    return name === "" || this.#definitions.has(name) ? name : this.#urlOf(name);
  }

  /** A name that is no URL goes as it is, for its play to fail. @param {string} name */
  #urlOf(name) {
    try {
      return new URL(name, this.#parts.root).href;
    } catch {
      return name;
    }
  }
}
