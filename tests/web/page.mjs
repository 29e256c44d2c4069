// What the tests have at hand inside the browser.
import { open } from "mixtide";

export { open };

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {() => unknown} done */
export async function until(done) {
  while (!done()) await sleep(10);
}

/** @param {import("mixtide").Engine} audio @param {import("mixtide").Voice} voice @returns {Promise<import("mixtide").EngineEvent>} */
export function ending(audio, voice) {
  return new Promise((resolve) =>
    audio.observe((event) => event.kind === "voiceEnded" && event.voice === voice && resolve(event)),
  );
}

/** The message that a promise rejects with. @param {Promise<unknown>} promise */
export const refusal = (promise) =>
  promise.then(
    () => "it was not refused",
    (error) => String(error.message),
  );

/** Samples, as text that crosses to the test quickly. @param {Float32Array} samples */
export function packed(samples) {
  return /** @type {{toBase64(): string}} */ (
    /** @type {unknown} */ (new Uint8Array(samples.buffer))
  ).toBase64();
}

/**
 * An engine whose clock moves only in `renderAll`, or in `render`, which gives the left channel.
 * @param {number} frames @param {import("mixtide").EngineOptions} [options]
 */
export async function offline(frames, options, channels = 2) {
  const context = new OfflineAudioContext(channels, frames, 48000);
  const audio = await open({ context, limiter: false, ...options });
  const renderAll = async () => {
    await audio.voices();
    const buffer = await context.startRendering();
    return Array.from({ length: channels }, (_, channel) => buffer.getChannelData(channel));
  };
  return { audio, renderAll, render: async () => (await renderAll())[0] };
}

const recorder = `registerProcessor("recorder", class extends AudioWorkletProcessor {
  constructor({processorOptions: {frames}}) {
    super();
    this.samples = new Float32Array(2 * frames);
    this.at = 0;
  }
  process([[left, right]]) {
    if (this.at >= this.samples.length) return false;
    if (this.at === 0 && !left?.some((sample) => sample !== 0)) return true;
    this.first ??= currentFrame + left.findIndex((sample) => sample !== 0);
    for (let i = 0; i < 128; ++i) {
      this.samples[this.at++] = left?.[i] ?? 0;
      this.samples[this.at++] = right?.[i] ?? 0;
    }
    if (this.at < this.samples.length) return true;
    this.port.postMessage({samples: this.samples, first: this.first});
    return false;
  }
});`;
/** @type {WeakSet<BaseAudioContext>} */
const prepared = new WeakSet();

/**
 * Records from the first block that is not silent. It is inside the graph, so a starved machine leaves no gap in it.
 * @param {import("mixtide").Engine} audio @param {number} frames
 * @returns {Promise<{done: Promise<{samples: Float32Array, first: number}>}>} `first` is the context's frame.
 */
export async function record({ context, node }, frames) {
  if (!prepared.has(context)) {
    await context.audioWorklet.addModule(
      URL.createObjectURL(new Blob([recorder], { type: "text/javascript" })),
    );
  }
  prepared.add(context);
  const tap = new AudioWorkletNode(context, "recorder", { processorOptions: { frames } });
  node.connect(tap).connect(context.destination);
  return { done: new Promise((resolve) => (tap.port.onmessage = ({ data }) => resolve(data))) };
}

/**
 * Dates a scene's events through the public calls, from a quantum boundary `lead` seconds ahead.
 * @param {import("mixtide").Engine} audio @param {(import("mixtide").Action & {at: number})[]} events @param {number} lead
 */
export async function perform(audio, events, lead) {
  const held = audio.preloadMany(events.flatMap((event) => (event.do === "play" ? [event.sound] : [])));
  await held.wait();
  const origin = audio.now() + 128 * Math.round(375 * lead);
  /** @type {Map<string | undefined, string>} */
  const ids = new Map();
  for (const { at, ...event } of events) {
    audio.at(origin + Math.round(48000 * at), () => {
      if (event.do === "play" || event.do === "music") {
        const { do: verb, sound, id, ...options } = event;
        ids.set(id, String(audio[verb === "play" ? "play" : "playMusic"](sound, options).id));
      } else {
        audio.do("id" in event ? { ...event, id: String(ids.get(event.id)) } : event);
      }
    });
  }
}
