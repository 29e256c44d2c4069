import { Bus } from "./bus.js";
import { Emitter } from "./emitter.js";
import { withFiles, withResponses } from "./files.js";
import { Preload } from "./preload.js";
import { Responses } from "./responses.js";
import { Voices } from "./voices.js";

/** @import { Action, ListenerAction, Mix, MixTarget, Settings, SoundDefinition } from "./schema.js" */
/** @import { EngineEvent, EventNews, MusicOptions, PlayOptions } from "./voices.js" */
/** @import { LoadNews } from "./preload.js" */
/** @import { Driven, VoiceInfo } from "./reports.js" */
/** @import { Voice } from "./voice.js" */

/** @typedef {string | URL} Sound A definition's name, or a URL. A relative one starts from the engine's root. */
/** @typedef {"decoded" | "compressed"} Storage How a clip is held. A compressed one is decoded as it plays. */
/**
 * @typedef {object} Parts What `open` puts together.
 * @property {import("./link.js").Link} link
 * @property {import("./loader.js").Loader} loader
 * @property {import("./output.js").Output} output
 * @property {GainNode} node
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
  #definitions = new Map();
  #responses;
  /** @type {Map<number, (news: LoadNews) => void>} */
  #loads = new Map();
  #now = 0;

  /** Engines come from `open`. @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    this.#link = parts.link;
    this.#voices = new Voices(parts.link, parts.log);
    this.#responses = new Responses(parts.link, this.#loads, (name) => this.#urlOf(name));
    /** The audio context. @readonly */
    this.context = parts.output.context;
    /** The engine's output, which is connected to the context's destination. @readonly @type {AudioNode} */
    this.node = parts.node;
    parts.link.heardTime = () => parts.output.heardTime();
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
    const { need } = this.#responses;
    if (action.do === "unload") this.#responses.drop(this.#nameOf(action.sound));
    // A bus event is one edit, or has a list of them.
    const edit = action.do === "bus" ? withResponses(/** @type {{}} */ (action), need) : {};
    const list = action.do === "bus" ? action.buses?.map((bus) => withResponses(bus, need)) : undefined;
    this.#link.send({ event: { ...action, ...named, ...edit, buses: list } });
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
  /** Moves the listener of that `index`, or the first. What is left out stays as it is. @param {Omit<ListenerAction, "do" | "over" | "sync" | "syncTo">} listener @param {number} [over] */
  setListener(listener, over) {
    this.do({ ...listener, do: "listener", over });
  }
  /** As the engine last reported it. At first only listener 0 is enabled. */
  listener(index = 0) {
    return this.#link.status.listeners[index];
  }
  /** Crossfades. No other layout can be left or taken up. @param {"stereo" | "headphones"} to @param {number} [over] */
  setSpeakers(to, over) {
    return this.#link.ask({ event: { do: "speakers", to, over } });
  }
  /** As the engine last reported them. It is never "automatic". */
  speakers() {
    const { speakers } = this.options();
    return this.#link.status.headphones ? "headphones" : speakers === "headphones" ? "stereo" : speakers;
  }

  /** @param {string} name */
  bus(name) {
    return new Bus(this.#link, this.#responses, name);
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
  /** Edits buses, and defines sounds, parameters, links and snapshots, all or nothing. @param {Mix} mix @param {number} [over] */
  async apply(mix, over) {
    const edit = withFiles(mix, (file) => this.#urlOf(file), this.#responses.need);
    const sounds = Object.entries(edit.sounds ?? {});
    const added = sounds.filter(([name]) => !this.#definitions.has(name));
    for (const [name, sound] of sounds) this.#definitions.set(name, sound);
    try {
      await this.#link.ask({ call: "apply", mix: edit, over });
    } catch (error) {
      for (const [name] of added) this.#definitions.delete(name);
      throw error;
    }
  }
  /** Applies a mix file or an Estella project. @param {string | URL} file @param {number} [over] */
  async loadMix(file, over) {
    await this.apply((await this.#parts.loader.readMix(file, this.#parts.root)).mix, over);
  }
  /** All that `apply` can set, as it was set: never what is being driven. @returns {Promise<Mix>} */
  mix() {
    return this.#link.ask({ call: "mix" });
  }

  /** Sets a global value, over its `glide` unless told otherwise. @param {string} name @param {number} value @param {number} [over] */
  setParameter(name, value, over) {
    return this.#link.ask({ event: { do: "parameter", name, to: value, over } });
  }
  /** As last set; undefined if there is no such parameter. @param {string} name @returns {Promise<number | undefined>} */
  parameter(name) {
    return this.#link.ask({ call: "parameter", name });
  }
  /** @param {string} name @param {number} weight 0..1. @param {number} [over] */
  setSnapshot(name, weight, over) {
    return this.#link.ask({ event: { do: "snapshot", name, to: weight, over } });
  }
  /** Its weight as last set; undefined if there is no such snapshot. @param {string} name @returns {Promise<number | undefined>} */
  snapshot(name) {
    return this.#link.ask({ call: "snapshot", name });
  }
  /** Removes it, with its links. @param {string} name */
  undefineParameter(name) {
    this.#link.send({ call: "undefineParameter", name });
  }
  /** @param {string} name */
  undefineSnapshot(name) {
    this.#link.send({ call: "undefineSnapshot", name });
  }
  /** Removes the links from a parameter to a target. @param {string} parameter @param {MixTarget} target */
  unlink(parameter, target) {
    this.#link.send({
      call: "unlink",
      name: parameter,
      mix: { snapshots: { target: [{ ...target, value: 0 }] } },
    });
  }
  /** What links and snapshots are doing to the buses. @returns {Promise<Driven[]>} */
  driven() {
    return this.#link.ask({ call: "driven" });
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
  /**
   * Runs `calls` at once, to be heard at the next `point` of the current music, or of `reference`. If the sound has
   * no such point, the promise rejects and none of them is heard.
   * @param {"beat" | "bar" | "end" | (string & {})} point Or a marker's name. @param {() => void} calls @param {Voice} [reference]
   * @returns {Promise<{cancel: () => Promise<boolean>}>} `cancel` takes them back, and gives false if it is too late.
   */
  async sync(point, calls, reference) {
    const cue = await this.#link.askScope({ call: "sync", point, voice: String(reference?.id ?? 0) }, calls);
    return { cancel: () => this.#link.ask({ call: "cancelSynced", cue }) };
  }
  /** Runs `calls` at once. They are heard together, once all their sounds are ready. @param {() => void} calls */
  together(calls) {
    this.#link.scope({ call: "together" }, calls);
  }
  /** The frames that the limiter's look-ahead delays the output by. */
  latency() {
    return this.#parts.latency;
  }
  /** The settings in force. @returns {Readonly<Required<Omit<Settings, "cacheBytes" | "hrtf">>>} */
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
    this.#responses.drop();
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
