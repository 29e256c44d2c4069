// The mix's sounds, each file with a waveform that plays and seeks.
import { call, reasonOf } from "./api.js";
import { button, byId, changeDetector, html, keepingFocus, svg } from "./dom.js";
import { command } from "./notice.js";
import { baseName, clamp } from "./units.js";

/** @import { Audition, Sound, Waveform } from "./types.js" */

// Only waveforms in sight are fetched, and one at a time, since each costs the game's machine a decode.
/** @type {WeakMap<Element, () => Promise<void>>} */
const loaders = new WeakMap();
let loading = Promise.resolve();
const inSight = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    inSight.unobserve(target);
    loading = loading.then(loaders.get(target));
  }
});

/** @param {number[]} peaks */
function outline(peaks) {
  const highest = Math.max(...peaks, 0.01);
  const edge = (/** @type {number} */ side) =>
    peaks.map((peak, i) => `${(i + 0.5) / peaks.length} ${side * (0.03 + (0.9 * peak) / highest)}`);
  const shape = svg("path", { d: `M0 0L${[...edge(1), "1 0", ...edge(-1).reverse()].join("L")}` });
  return svg("svg", { viewBox: "0 -1 1 2", preserveAspectRatio: "none" }, shape);
}

/** @param {Sound} sound @param {number} file */
function waveform({ name, files }, file) {
  const label = `Play ${name}${files.length > 1 ? ` file ${file + 1}` : ""} from a point`;
  const node = html("button", {
    type: "button",
    class: "wave",
    "aria-label": label,
    title: baseName(files[file]),
  });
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
  loaders.set(node, async () => {
    try {
      /** @type {Waveform} */
      const wave = await call("waveform", { sound: name, file });
      duration = wave.duration;
      node.replaceChildren(
        outline(wave.peaks),
        html("small", {}, `${duration.toFixed(duration < 10 ? 2 : 0)} s`),
      );
    } catch (error) {
      node.title = reasonOf(error);
      node.replaceChildren(html("small", { class: "fault" }, node.title));
      setTimeout(() => node.isConnected && inSight.observe(node), 5000);
    }
  });
  inSight.observe(node);

  /** @param {Audition[]} auditions Those of this sound. */
  const show = (auditions) => {
    const playing = auditions.findLast((one) => one.file === file || files.length === 1);
    position = playing?.position ?? 0;
    node.classList.toggle("playing", playing !== undefined);
    if (playing) node.style.setProperty("--position", `${(100 * position) / (duration || 1)}%`);
  };
  return { node, show };
}

/** @param {Sound} sound */
function row(sound) {
  const { name, bus, files } = sound;
  const waves = files.map((_, file) => waveform(sound, file));
  const stop = button("■", () => command("stop", { sound: name }), `Stop ${name}`);
  const node = html(
    "li",
    {},
    button("▶", () => command("play", { sound: name }), `Play ${name}`),
    stop,
    html("span", { class: "title", title: name }, html("b", {}, baseName(name)), html("small", {}, bus)),
    html("span", { class: "waves" }, ...waves.map((wave) => wave.node)),
  );
  let sounding = false;
  /** @param {Audition[]} auditions */
  const show = (auditions) => {
    const own = auditions.filter((one) => one.sound === name);
    if (sounding || own.length > 0) waves.forEach((wave) => wave.show(own));
    sounding = own.length > 0;
    stop.classList.toggle("lit", sounding);
  };
  return { name, node, show };
}

export function soundList() {
  const list = byId("sounds");
  const find = byId("find", HTMLInputElement);
  const differs = changeDetector();
  /** @type {Map<string, ReturnType<typeof row>>} By the sound as JSON, so that only changed ones are redrawn. */
  let rows = new Map();

  const filter = () => {
    for (const { name, node } of rows.values())
      node.hidden = !name.toLowerCase().includes(find.value.toLowerCase());
  };
  find.addEventListener("input", filter);
  return {
    /** @param {Sound[]} sounds */
    list(sounds) {
      if (!differs(sounds)) return;
      rows = new Map(
        sounds.map((sound) => [JSON.stringify(sound), rows.get(JSON.stringify(sound)) ?? row(sound)]),
      );
      keepingFocus(list, () => list.replaceChildren(...Array.from(rows.values(), ({ node }) => node)));
      filter();
    },
    /** @param {Audition[]} auditions */
    show: (auditions) => rows.forEach((one) => one.show(auditions)),
  };
}
