// The list of sounds: the document's, the game's own, and those that are only still being auditioned.
import { button, byId, changeDetector, html, nameNode, setAttribute } from "./dom.js";
import { fileChooser, filesOf, shortPath } from "./files.js";
import { command } from "./notice.js";
import { baseName } from "./units.js";
import { waveform } from "./waveform.js";
import { windowed } from "./windowed.js";

/** @import { Mix } from "./mix.js" */
/** @import { Sound } from "./types.js" */

/** @typedef {Sound & {own: boolean}} Listed */

/** @param {Mix} mix @param {string} path */
const versionOf = ({ state }, path) =>
  Object.entries(state.fileVersions).find(([file]) => file === path || file.endsWith(`/${path}`))?.[1] ?? 0;

/** @param {Mix} mix @param {Listed} sound */
function row(mix, sound) {
  const { name, bus, files, own } = sound;
  const waves = files.map((path, file) => waveform(sound, file, versionOf(mix, path)));
  const play = button("▶", () => command("play", { sound: name }), `Play ${name}`);
  const stop = button("■", () => command("stop", { sound: name }), `Stop ${name}`);
  const title = own
    ? button("", () => mix.select("sounds", name), `Edit ${name}`)
    : html("span", { title: `${name} is not defined in the mix` });
  title.className = "title";
  if (own) title.dataset.selects = "";
  title.append(nameNode(own ? name : baseName(name)), html("small", {}, bus));
  const node = html(
    "li",
    {},
    play,
    stop,
    title,
    html("span", { class: "waves" }, ...waves.map((wave) => wave.node)),
  );
  const show = () => {
    const auditions = mix.state.auditions.filter((one) => one.sound === name);
    waves.forEach((wave) => wave.show(auditions));
    stop.classList.toggle("lit", auditions.length > 0);
    if (own) setAttribute(title, "aria-pressed", String(mix.isSelected("sounds", name)));
  };
  return { node, show };
}

/**
 * @param {Mix} mix @param {string} name
 * @returns {Listed}
 */
function ownSound(mix, name) {
  const sound = mix.get("sounds", name);
  return { name, bus: sound.bus ?? "sfx", files: filesOf(sound), own: true };
}

/** A new sound takes its name from its file. @param {Mix} mix */
function soundAdder(mix) {
  const add = (/** @type {string} */ path) => {
    const stem = baseName(path).replace(/\.[^.]*$/, "");
    let name = stem;
    for (let n = 2; mix.get("sounds", name); ++n) name = `${stem} ${n}`;
    mix.add("sounds", name, { files: [path] });
  };
  return fileChooser(mix, "Add a sound", () => "", add, "+ Sound").node;
}

/** @param {Mix} mix */
export function soundList(mix) {
  const node = byId("sounds");
  const find = byId("find", HTMLInputElement);
  find.after(soundAdder(mix));
  /** @param {Listed} sound */
  const keyOf = (sound) => JSON.stringify([sound, sound.files.map((path) => versionOf(mix, path))]);
  const list = windowed(node, 34, keyOf, (sound) => row(mix, sound));
  const differs = changeDetector();
  /** @type {Sound[]} */
  let others = [];
  let listings = 0;

  const show = () => {
    const auditioned = [...new Set(mix.state.auditions.map((one) => one.sound))];
    const orphans = auditioned.filter(
      (name) => !mix.get("sounds", name) && !others.some((other) => other.name === name),
    );
    if (!differs([mix.version, listings, orphans, find.value])) return list.show();
    const all = [
      ...orphans.map((name) => ({ name, bus: "no longer defined", files: [], own: false })),
      ...mix
        .names("sounds")
        .sort()
        .map((name) => ownSound(mix, name)),
      ...others.filter(({ name }) => !mix.get("sounds", name)).map((sound) => ({ ...sound, own: false })),
    ];
    const wanted = find.value.trim().toLowerCase();
    /** @param {Listed} sound */
    const matches = ({ name, bus, files }) =>
      [name, bus, ...files].some((text) => shortPath(mix, text).toLowerCase().includes(wanted));
    node.dataset.empty = wanted ? `No sound, file or bus matches "${find.value.trim()}"` : "No sounds yet";
    list.show(wanted ? all.filter(matches) : all);
  };
  find.addEventListener("input", show);
  return {
    show,
    /** @param {Sound[]} sounds All that the engine has. */
    receive(sounds) {
      others = sounds.filter(({ name }) => !mix.get("sounds", name));
      ++listings;
    },
    reveal: () => list.reveal(({ name }) => mix.isSelected("sounds", name)),
  };
}
