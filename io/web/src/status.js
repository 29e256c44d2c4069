// Reads the numbers that Status::take() in module/reports.cpp writes.

/** @typedef {"loading" | "playing" | "paused" | "stopping" | "ended"} VoiceState */
/** @type {VoiceState[]} */
const states = ["loading", "playing", "paused", "stopping", "ended"];

/** The engine as it stood when the worklet last reported. */
export class Status {
  /**
   * @param {Float64Array} numbers
   * @param {string[]} busNames
   * @param {number} serial How many calls the engine had made.
   * @param {number} time The context's time.
   */
  constructor(numbers, busNames, serial, time) {
    let at = 0;
    const next = () => numbers[at++] ?? 0;
    const flag = () => next() !== 0;
    const readPoint = () => ({ x: next(), y: next(), z: next() });
    const maybePoint = () => (flag() ? readPoint() : null);
    const readListener = (/** @type {number} */ index) => ({
      index,
      enabled: flag(),
      position: readPoint(),
      angle: next(),
      up: readPoint(),
      velocity: readPoint(),
      forward: maybePoint(),
      focus: maybePoint(),
    });
    const readBus = () => ({
      volume: next(),
      pitch: next(),
      muted: flag(),
      paused: flag(),
      meter: { peak: next(), rms: next(), duckGain: next(), reductionDb: next() },
    });
    const readVoice = () => ({
      state: states[next()],
      isVirtual: flag(),
      time: next(),
      duration: next(),
      volume: next(),
      pan: next(),
      pitch: next(),
      loop: flag(),
      pace: { place: next(), speed: next(), since: next(), floor: next(), stands: flag(), seeks: next() },
    });

    this.serial = serial;
    this.time = time;
    this.clock = next();
    this.music = next();
    this.stats = {
      voices: next(),
      mixedVoices: next(),
      virtualVoices: next(),
      ringing: flag(),
      played: next(),
      stolen: next(),
      rejected: next(),
      underruns: next(),
      synced: next(),
    };
    this.cache = { count: next(), bytes: next(), budget: next(), evictable: next() };
    this.headphones = flag();
    this.listeners = [0, 1, 2, 3].map(readListener);
    this.buses = new Map(busNames.map((name) => [name, readBus()]));
    /** @type {Map<number, ReturnType<typeof readVoice>>} */
    this.voices = new Map();
    while (at < numbers.length) this.voices.set(next(), readVoice());
  }
}
