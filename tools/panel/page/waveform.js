// One file's outline, which plays and seeks.
import { call, reasonOf } from "./api.js";
import { html, svg } from "./dom.js";
import { command } from "./notice.js";
import { baseName, clamp } from "./units.js";

/** @import { Audition, Sound, Waveform } from "./types.js" */

const mostKept = 500;
const retryMs = 3000;

/** @type {Map<string, Waveform>} By path and version. */
const kept = new Map();
// One is fetched at a time, since each costs the game's machine a decode.
let loading = Promise.resolve();

/** @param {number[]} peaks */
function outline(peaks) {
  const highest = Math.max(...peaks, 0.01);
  const edge = (/** @type {number} */ side) =>
    peaks.map((peak, i) => `${(i + 0.5) / peaks.length} ${side * (0.03 + (0.9 * peak) / highest)}`);
  const shape = svg("path", { d: `M0 0L${[...edge(1), "1 0", ...edge(-1).reverse()].join("L")}` });
  return svg("svg", { viewBox: "0 -1 1 2", preserveAspectRatio: "none" }, shape);
}

/** @param {Sound} sound @param {number} file @param {number} version How often the file has changed. */
export function waveform({ name, files }, file, version) {
  const label = `Play ${name}${files.length > 1 ? ` file ${file + 1}` : ""} from a point`;
  const node = html("button", {
    type: "button",
    class: "wave",
    "aria-label": label,
    title: baseName(files[file]),
  });
  const id = `${version} ${files[file]}`;
  let duration = 0;
  let position = 0;
  const playFrom = (/** @type {number} */ offset) =>
    command("play", { sound: name, file, offset: clamp(offset, 0, duration) });

  node.addEventListener("click", (event) => {
    const { left, width } = node.getBoundingClientRect();
    // A click that came from the keyboard has no place.
    playFrom(event.detail === 0 ? 0 : ((event.clientX - left) / width) * duration);
  });
  node.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -0.1, ArrowRight: 0.1 }[event.key];
    if (step) playFrom(position + step * duration);
  });

  /** @param {Waveform} wave */
  const draw = (wave) => {
    duration = wave.duration;
    node.replaceChildren(
      outline(wave.peaks),
      html("small", {}, `${duration.toFixed(duration < 10 ? 2 : 0)} s`),
    );
  };
  const retry = () => (loading = loading.then(load));
  /** @returns {Promise<void>} */
  const load = async () => {
    if (!node.isConnected) return;
    try {
      const wave = kept.get(id) ?? (await call("waveform", { sound: name, file }));
      // An edit of the sound's files may still be on its way.
      if (baseName(wave.path) !== baseName(files[file])) return void setTimeout(retry, 200);
      if (kept.size >= mostKept) kept.clear();
      kept.set(id, wave);
      draw(wave);
    } catch (error) {
      node.title = reasonOf(error);
      node.replaceChildren(html("small", { class: "fault" }, node.title));
      setTimeout(retry, retryMs);
    }
  };
  const known = kept.get(id);
  if (known) draw(known);
  else retry();

  /** @param {Audition[]} auditions Those of this sound. */
  const show = (auditions) => {
    const playing = auditions.findLast((one) => (one.playing ?? file) === file);
    position = playing?.position ?? 0;
    node.classList.toggle("playing", playing !== undefined);
    if (playing) node.style.setProperty("--position", `${(100 * position) / (duration || 1)}%`);
  };
  return { node, show };
}
