import { Engine as OpenEngine } from "./engine.js";
import { Link, toJson } from "./link.js";
import { Loader } from "./loader.js";
import { Output } from "./output.js";

/**
 * @typedef {import("./engine.js").Engine} Engine
 * @typedef {import("./bus.js").Bus} Bus
 * @typedef {import("./emitter.js").Emitter} Emitter
 * @typedef {import("./preload.js").Preload} Preload
 * @typedef {import("./voice.js").Voice} Voice
 * @typedef {import("./emitter.js").EmitterSettings} EmitterSettings
 * @typedef {import("./reports.js").VoiceInfo} VoiceInfo
 * @typedef {import("./reports.js").Driven} Driven
 * @typedef {import("./preload.js").ClipInfo} ClipInfo
 * @typedef {import("./voices.js").EngineEvent} EngineEvent
 * @typedef {import("./voices.js").MusicOptions} MusicOptions
 * @typedef {import("./voices.js").PlayOptions} PlayOptions
 * @typedef {import("./schema.js").Action} Action
 * @typedef {import("./schema.js").BusSettings} BusSettings
 * @typedef {import("./schema.js").Cone} Cone
 * @typedef {import("./schema.js").Space} Space
 * @typedef {import("./schema.js").DuckRule} DuckRule
 * @typedef {import("./schema.js").Effect} Effect
 * @typedef {import("./schema.js").Mix} Mix
 * @typedef {import("./schema.js").MixTarget} MixTarget
 * @typedef {import("./schema.js").ParameterLink} ParameterLink
 * @typedef {import("./schema.js").SnapshotValue} SnapshotValue
 * @typedef {import("./schema.js").Position} Position
 * @typedef {import("./schema.js").Send} Send
 * @typedef {import("./schema.js").SoundDefinition} SoundDefinition
 */
/**
 * @typedef {object} PageOptions
 * @property {string | URL} [mix] A mix file or an Estella project. Its settings fill the options left out.
 * @property {string | URL} [root] The folder that relative URLs start from; the page's own.
 * @property {BaseAudioContext} [context] A context of yours to play in, which may be offline.
 * @property {number} [memoryBytes] The most that the mixer and its clips may take: 32 MiB to 2 GiB, the default.
 * @property {(message: string) => void} [log] Takes warnings, in place of the console.
 * @property {(event: EngineEvent) => void} [onEvent] Takes every event.
 */
/** @typedef {PageOptions & Omit<import("./schema.js").Settings, "hrtf">} EngineOptions */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  // Bundlers look for exactly this expression.
  const response = await fetch(new URL("./mixtide.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url}: the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @template {object} T @param {T | undefined} under @param {Partial<T> | undefined} over @returns {Partial<T>} */
function overlaid(under, over) {
  return {
    ...under,
    ...Object.fromEntries(Object.entries(over ?? {}).filter(([, value]) => value !== undefined)),
  };
}

/**
 * Opens an engine. It can load and take calls at once, and is heard from the player's first gesture.
 * @param {EngineOptions} [options]
 * @returns {Promise<Engine>}
 */
export async function open(options = {}) {
  const { mix: file, root: folder = "", context, memoryBytes = 2 ** 31, log, onEvent, ...given } = options;
  if (!(memoryBytes >= 2 ** 25 && memoryBytes <= 2 ** 31)) {
    throw new RangeError(`memoryBytes is ${memoryBytes}; the limit is 32 MiB to 2 GiB`);
  }
  if (!isSecureContext) throw new Error("browsers allow an AudioWorklet only on HTTPS and on localhost");
  const root = new URL(String(folder).replace(/[^/]$/, "$&/"), document.baseURI).href;
  const loader = new Loader();
  const output = new Output(context);
  try {
    const [module] = await Promise.all([
      (compiled ??= compile()),
      output.context.audioWorklet.addModule(new URL("./worklet.js", import.meta.url)),
    ]);
    const worker = await loader.start(module);
    const { mix, settings } = file ? await loader.readMix(file, root) : { mix: {}, settings: {} };
    const { hrtf, ...chosen } = overlaid(settings, given);
    const { speakers, channels } = output.layOut(chosen.speakers);
    const text = toJson({ ...chosen, speakers, space: overlaid(settings.space, given.space) });
    const worklet = new AudioWorkletNode(output.context, "mixtide", {
      numberOfInputs: 0,
      outputChannelCount: [channels],
      processorOptions: { module, memoryBytes, channels, settings: new TextEncoder().encode(text) },
    });
    worklet.port.postMessage({ worker }, [worker]);
    const link = new Link(worklet.port);
    const warn = log ?? ((/** @type {string} */ message) => console.warn(`Mixtide: ${message}`));
    worklet.onprocessorerror = ({ message }) => {
      link.close(`the audio thread has failed: ${message}`);
      warn(`the audio thread has failed: ${message}`);
    };
    if (hrtf) warn(`${hrtf}: the package reads no SOFA files, so headphones use the built-in head`);
    const opened = await link.opened;

    const node = new GainNode(output.context);
    worklet.connect(node).connect(output.context.destination);
    const engine = new OpenEngine({ link, loader, output, node, root, log: warn, ...opened });
    await engine.apply(mix, 0).catch((error) => {
      link.close(error.message);
      throw error;
    });
    if (onEvent) engine.observe(onEvent);
    return engine;
  } catch (error) {
    compiled = undefined;
    loader.close();
    await output.close();
    throw error;
  }
}
