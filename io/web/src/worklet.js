// The audio thread. It imports nothing, since bundlers copy a worklet's file as it is.

/**
 * @typedef {object} Engine The exports of module/mixing.cpp.
 * @property {() => void} _initialize
 * @property {(size: number) => number} inbox
 * @property {(rate: number, channels: number) => number} openMixer
 * @property {() => void} run
 * @property {(file: number, kind: number) => void} answer
 * @property {() => void} update
 * @property {() => void} report
 * @property {() => number} render
 */
/**
 * @typedef {object} ToWorklet
 * @property {Uint8Array} [calls] Lines of JSON.
 * @property {number} [serial] How many calls the page has sent, these included.
 * @property {MessagePort} [worker]
 * @property {boolean} [wantsStatus]
 * @property {boolean} [close]
 */

const scope =
  /**
   * @type {{sampleRate: number, currentTime: number, AudioWorkletProcessor: new () => {port: MessagePort},
   *   registerProcessor: (name: string, processor: unknown) => void}}
   */ (/** @type {unknown} */ (globalThis));

const blockFrames = 128;
const blocksPerUpdate = 4;
const pageBytes = 65536;
/** RemoteFile::Answer::error. */
const errorAnswer = 2;
const noMemory = Uint8Array.from("there is not enough memory", (letter) => letter.charCodeAt(0));

class MixtideProcessor extends scope.AudioWorkletProcessor {
  #memory;
  #engine;
  #samples = new Float32Array();
  /** @type {MessagePort | undefined} */
  #worker;
  /** @type {Uint8Array[]} JSON objects for the page. */
  #news = [];
  /** @type {Float64Array | undefined} */
  #status;
  #wantsStatus = true;
  #unreported = false;
  #serial = 0;
  #blocks = 0;
  #open = false;

  /** @param {{processorOptions: {module: WebAssembly.Module, memoryBytes: number, settings: Uint8Array, channels: number}}} options */
  constructor({ processorOptions: { module, memoryBytes, settings, channels } }) {
    super();
    const memory = new WebAssembly.Memory({ initial: 64, maximum: Math.floor(memoryBytes / pageBytes) });
    /** @type {(at: number, size: number) => Uint8Array} */
    const copy = (at, size) => new Uint8Array(memory.buffer, at, size).slice();
    /** @type {Record<string, (...values: number[]) => void>} */
    const script = {
      tell: (at, size) => this.#news.push(copy(at, size)),
      status: (at, count) => (this.#status = new Float64Array(memory.buffer, at, count).slice()),
      open: (file, at, size) => this.#worker?.postMessage({ file, url: copy(at, size) }),
      read: (file, first, frames) => this.#worker?.postMessage({ file, first, frames }),
      close: (file) => this.#worker?.postMessage({ file }),
    };
    /** @type {WebAssembly.Imports} */
    const imports = { env: { memory }, script, wasi_snapshot_preview1: {} };
    // The rest are the worker's, and the C library's for files, which this instance never calls.
    for (const { module: from, name } of WebAssembly.Module.imports(module)) imports[from][name] ??= () => 0;
    this.#memory = memory;
    this.#engine = /** @type {Engine} */ (new WebAssembly.Instance(module, imports).exports);
    this.#engine._initialize();
    this.#open = this.#put(settings) && this.#engine.openMixer(scope.sampleRate, channels) !== 0;
    this.port.onmessage = ({ data }) => this.#hearPage(data);
    this.#update();
  }

  /** @param {Float32Array[][]} _inputs @param {Float32Array[][]} outputs */
  process(_inputs, outputs) {
    if (!this.#open) return false;
    const output = outputs[0];
    const at = this.#engine.render() / Float32Array.BYTES_PER_ELEMENT;
    // Memory that grows leaves its views empty.
    if (this.#samples.length === 0) this.#samples = new Float32Array(this.#memory.buffer);
    const samples = this.#samples;
    for (let channel = 0, channels = output.length; channel < channels; ++channel) {
      const plane = output[channel];
      for (let i = 0; i < blockFrames; ++i) plane[i] = samples[at + channels * i + channel];
    }
    if (++this.#blocks % blocksPerUpdate === 0) this.#update(blockFrames / scope.sampleRate);
    return true;
  }

  /** @param {ToWorklet} message */
  #hearPage({ calls, serial, worker, wantsStatus, close }) {
    if (close) this.#open = false;
    if (!this.#open) return;
    if (worker) {
      this.#worker = worker;
      worker.onmessage = ({ data }) => this.#hearWorker(data);
    }
    if (wantsStatus) this.#wantsStatus = true;
    // A suspended context renders nothing, so no later update can be counted on.
    if (wantsStatus && this.#unreported) this.#update();
    if (!calls) return;
    if (this.#put(calls)) this.#engine.run();
    this.#serial = serial ?? this.#serial;
    this.#update();
  }

  /** @param {{file: number, kind: number, bytes: Uint8Array}} message */
  #hearWorker({ file, kind, bytes }) {
    if (!this.#open) return;
    if (this.#put(bytes)) this.#engine.answer(file, kind);
    else if (this.#put(noMemory)) this.#engine.answer(file, errorAnswer);
    this.#update();
  }

  /** @param {Uint8Array} bytes */
  #put(bytes) {
    const at = this.#engine.inbox(bytes.length);
    if (at !== 0) new Uint8Array(this.#memory.buffer).set(bytes, at);
    return at !== 0;
  }

  /**
   * A status goes with any news, so that the page's getters agree with it. Otherwise the page has to ask, so that
   * none piles up while it is busy.
   * @param {number} [ahead] How far the mixer is past the context's time, in seconds: 0 except in `process`.
   */
  #update(ahead = 0) {
    if (this.#open) {
      this.#engine.update();
      if (this.#wantsStatus || this.#news.length > 0) this.#engine.report();
    }
    this.#unreported = !this.#status && ahead === 0;
    if (!this.#status && this.#news.length === 0) return;
    const time = scope.currentTime + ahead;
    this.port.postMessage({ news: this.#news, status: this.#status, serial: this.#serial, time });
    this.#news.length = 0;
    this.#status = undefined;
    this.#wantsStatus = false;
  }
}

scope.registerProcessor("mixtide", MixtideProcessor);
