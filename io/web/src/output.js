const gestures = ["pointerdown", "pointerup", "touchend", "mousedown", "keydown"];
/** @type {Record<string, number>} */
const surround = { quad: 4, 5.1: 6, 7.1: 8 };

/** The audio context: starting it, suspending it, and looking at what goes into it. */
export class Output {
  #owned;
  #wanted = true;
  #listening = new AbortController();
  /** @type {Map<number, AnalyserNode>} */
  #analysers = new Map();

  /** @param {BaseAudioContext} [context] The game's own, which it closes itself. */
  constructor(context) {
    this.context = context ?? new AudioContext({ latencyHint: "interactive" });
    this.#owned = !context;
    // They stay, since a phone call or a locked screen suspends a context again.
    const options = { capture: true, passive: true, signal: this.#listening.signal };
    for (const gesture of gestures) addEventListener(gesture, () => this.#wanted && this.resume(), options);
  }

  /**
   * Opens as many of the destination's channels as the layout needs. The mixer folds down to what there is.
   * @param {import("./schema.js").Settings["speakers"]} wanted
   */
  layOut(wanted) {
    const { destination } = this.context;
    const most = destination.maxChannelCount;
    const own = Object.keys(surround).find((layout) => surround[layout] === most) ?? "stereo";
    const speakers = wanted === "automatic" ? own : wanted;
    const needed = Math.min(surround[speakers ?? ""] ?? 2, most & ~1);
    if (needed <= 2) return { speakers, channels: 2 };
    if (destination.channelCount < needed) destination.channelCount = needed;
    return { speakers, channels: Math.min(destination.channelCount & ~1, 8) };
  }

  /** The context's time that is reaching the ears now. */
  heardTime() {
    const { context } = this;
    if (!(context instanceof AudioContext) || context.state !== "running") return context.currentTime;
    const { contextTime = 0, performanceTime = 0 } = context.getOutputTimestamp();
    const since = performanceTime > 0 ? (performance.now() - performanceTime) / 1000 : 0;
    return Math.min(contextTime + since, context.currentTime);
  }

  /** Starts the context, as soon as the browser allows it. */
  resume() {
    this.#wanted = true;
    const { context } = this;
    if (context instanceof AudioContext && !["running", "closed"].includes(context.state))
      void context.resume();
  }

  /** @param {GainNode} fader Takes the sound down first, and brings it back once the context runs again. */
  async suspend(fader) {
    const { context } = this;
    if (!this.#wanted || !(context instanceof AudioContext)) return;
    this.#wanted = false;
    const timeConstant = 0.002;
    fader.gain.setTargetAtTime(0, context.currentTime, timeConstant);
    await new Promise((resolve) => setTimeout(resolve, 1000 * (20 * timeConstant + context.baseLatency)));
    if (!this.#wanted && context.state !== "closed") await context.suspend();
    fader.gain.setTargetAtTime(1, context.currentTime, timeConstant);
    if (this.#wanted) this.resume();
  }

  /** @param {AudioNode} node @param {Uint8Array<ArrayBuffer>} bins */
  spectrum(node, bins) {
    let analyser = this.#analysers.get(bins.length);
    if (!analyser) {
      analyser = new AnalyserNode(this.context, { fftSize: 2 * bins.length, smoothingTimeConstant: 0 });
      this.#analysers.set(bins.length, analyser);
      node.connect(analyser);
    }
    analyser.getByteFrequencyData(bins);
  }

  async close() {
    this.#listening.abort();
    if (this.#owned && this.context.state !== "closed")
      await /** @type {AudioContext} */ (this.context).close();
  }
}
