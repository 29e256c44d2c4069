// The thread that fetches and decodes. It serves the worklet directly, so a busy page holds up no sound.
import { withFiles } from "./files.js";

/**
 * @typedef {object} Decoder The exports of module/decoding.cpp.
 * @property {() => void} _initialize
 * @property {(size: number) => number} inbox
 * @property {() => void} readMix
 * @property {(file: number) => void} openSound
 * @property {(file: number, first: number, frames: number) => void} readSound
 * @property {(file: number) => void} closeSound
 */
/** @typedef {{bytes: Promise<Uint8Array>, users: number, abort: AbortController}} Download */

/** RemoteFile::Answer. */
const answers = { header: 0, samples: 1, error: 2 };
const memory = new WebAssembly.Memory({ initial: 64, maximum: 4096 });
const encoder = new TextEncoder();
const textDecoder = new TextDecoder();
/** @type {Decoder} */
let decoder;
/** @type {Map<string, Download>} Streams of one URL share its bytes. */
const downloads = new Map();
/** @type {Map<number, string>} The files that the worklet has open. */
const urls = new Map();
/** @type {Map<number, Uint8Array>} What the decoder reads. Sounds have the worklet's numbers, and mixes negative ones. */
const files = new Map();
let mixFiles = 0;

/** What the decoder's latest call has given and told. */
let result =
  /** @type {{bytes?: Uint8Array, error?: string, mix?: import("./schema.js").Mix, settings?: object}} */ ({});
/** @type {(path: string) => number} */
let findFile = () => 0;

/** @type {(at: number, size: number) => Uint8Array} */
const bytesAt = (at, size) => new Uint8Array(memory.buffer, at, size);
/** @type {(error: unknown) => string} */
const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {WebAssembly.Module} module */
async function instantiate(module) {
  /** @type {Record<string, (...values: number[]) => unknown>} */
  const script = {
    tell(at, size) {
      const told = JSON.parse(textDecoder.decode(bytesAt(at, size)));
      if (told.warning) postMessage(told);
      else Object.assign(result, told);
    },
    give: (at, size) => (result.bytes = bytesAt(at, size).slice()),
    findFile: (at, size) => findFile(textDecoder.decode(bytesAt(at, size))),
    fileSize: (file) => files.get(file)?.length,
    readFile: (file, from, at, size) =>
      bytesAt(at, size).set(files.get(file)?.subarray(from, from + size) ?? []),
  };
  /** @type {WebAssembly.Imports} */
  const imports = { env: { memory }, script, wasi_snapshot_preview1: {} };
  // The rest are the worklet's, and the C library's for files, which this instance never calls.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) imports[from][name] ??= () => 0;
  decoder = /** @type {Decoder} */ ((await WebAssembly.instantiate(module, imports)).exports);
  decoder._initialize();
}

/**
 * Calls the decoder, and throws its error.
 * @param {string} text What it is to receive. @param {() => void} call
 */
function decode(text, call) {
  const bytes = encoder.encode(text);
  const at = decoder.inbox(bytes.length);
  if (at === 0) throw new Error("there is not enough memory");
  bytesAt(at, bytes.length).set(bytes);
  result = {};
  call();
  if (result.error) throw new Error(result.error);
  return result;
}

/** @param {string} url */
const nameOf = (url) => (url.startsWith("data:") ? "a data URL" : url);

/** @param {string} url @param {AbortSignal} [signal] */
async function download(url, signal) {
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (/^\s*<(!doctype|html)/i.test(textDecoder.decode(bytes.subarray(0, 64)))) {
      throw new Error("the server sent a web page, as many do for a file that is missing");
    }
    return bytes;
  } catch (error) {
    throw new Error(`${nameOf(url)}: cannot fetch it: ${causeOf(error)}`, { cause: error });
  }
}

/** @param {number} file @param {string} url */
async function openSound(file, url) {
  let shared = downloads.get(url);
  if (!shared) {
    const abort = new AbortController();
    downloads.set(url, (shared = { bytes: download(url, abort.signal), users: 0, abort }));
  }
  ++shared.users;
  urls.set(file, url);
  const bytes = await shared.bytes;
  if (!urls.has(file)) return undefined;
  files.set(file, bytes);
  return decode(nameOf(url), () => decoder.openSound(file)).bytes;
}

/** @param {number} file */
function closeSound(file) {
  const url = urls.get(file) ?? "";
  const shared = downloads.get(url);
  decoder.closeSound(file);
  urls.delete(file);
  files.delete(file);
  if (!shared || --shared.users > 0) return;
  shared.abort.abort();
  downloads.delete(url);
}

/** @param {MessagePort} worklet @param {{file: number, url?: Uint8Array, first?: number, frames?: number}} request */
async function serve(worklet, { file, url, first = 0, frames }) {
  /** @type {(kind: number, bytes?: Uint8Array) => void} */
  const answer = (kind, bytes) => bytes && worklet.postMessage({ file, kind, bytes }, [bytes.buffer]);
  try {
    if (url) answer(answers.header, await openSound(file, textDecoder.decode(url)));
    else if (frames) answer(answers.samples, decode("", () => decoder.readSound(file, first, frames)).bytes);
    else closeSound(file);
  } catch (error) {
    answer(answers.error, encoder.encode(causeOf(error)));
  }
}

/**
 * Reads a mix, and those that it includes. The decoder cannot wait for a fetch, so it starts again after each.
 * @param {string} url @param {string} base The URL that the names in it start from.
 */
async function readMix(url, base) {
  const path = decodeURIComponent(new URL(base).pathname);
  /** @type {(name: string) => string} */
  const urlOf = (name) => new URL(name.replace(/[%#?\\]/g, encodeURIComponent), base).href;
  /** @type {Map<string, number>} */
  const fetched = new Map();
  try {
    for (let wanted = path; ;) {
      const bytes = await download(wanted === path ? url : urlOf(wanted));
      files.set(--mixFiles, bytes);
      fetched.set(wanted, mixFiles);
      findFile = (name) => fetched.get((wanted = name)) ?? 0;
      try {
        const { mix = {}, settings } = decode(path, decoder.readMix);
        return { mix: withFiles(mix, urlOf), settings };
      } catch (error) {
        if (fetched.has(wanted)) throw error;
      }
    }
  } finally {
    for (const file of fetched.values()) files.delete(file);
  }
}

/** @param {MessageEvent<{ticket: number, module?: WebAssembly.Module, worklet: MessagePort, url: string, base: string}>} event */
globalThis.onmessage = async ({ data: { ticket, module, worklet, url, base } }) => {
  try {
    if (!module) return postMessage({ ticket, value: await readMix(url, base) });
    await instantiate(module);
    worklet.onmessage = ({ data }) => serve(worklet, data);
    postMessage({ ticket });
  } catch (error) {
    postMessage({ ticket, error: causeOf(error) });
  }
};
