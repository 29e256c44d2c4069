// A sound definition: its files, ranges, limits, falloff and other options.
import { card, checkbox, choice, fixed, group, menu, parameter, textBox } from "./controls.js";
import { changeDetector, html, nameNode, singleButton } from "./dom.js";
import { driven } from "./driven.js";
import { fileChooser, filesOf, shortPath } from "./files.js";
import { tell } from "./notice.js";
import { labelOf, rowNamed, scaleOf, tables } from "./parameters.js";
import { linePlot } from "./plot.js";
import { baseName, capitalised, clamp, numberText, wordsOf } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { EditorKind, Parameter, View } from "./types.js" */

const ranged = ["volume", "pitch"];
const limits = ["maxInstances", "cooldown", "priority", "loop", "stream"];
const falloff = ["attenuation", "minDistance", "maxDistance", "rolloff"];
const placed = ["files", "layers", "intro", "bus", ...ranged, ...limits, ...falloff];

/** @param {Mix} mix @param {string} name */
function soundOf(mix, name) {
  /** @returns {Record<string, any>} */
  const read = () => mix.get("sounds", name);
  const write = (/** @type {object} */ change) => mix.edit("sounds", name, change);
  /** What a key comes to when it is left out. @param {string} key */
  const usual = (key) =>
    mix.state.space?.[key] ?? (rowNamed(tables.voice, key) ?? rowNamed(tables.sound, key))?.default;
  /** @param {string} key */
  const value = (key) => ({
    read: () => read()[key] ?? usual(key) ?? false,
    write: (/** @type {unknown} */ next) => write({ [key]: next }),
    mark: () => driven(mix, { sound: name, key }, read()[key] ?? usual(key) ?? false),
  });
  return { mix, name, read, write, usual, value };
}
/** @typedef {ReturnType<typeof soundOf>} Sound */

/** @param {View} view @param {HTMLElement[]} more */
const line = (view, ...more) => group(html("div", { class: "line" }, view.node, ...more), [view]);
/** @param {string} text @param {View} view */
const labelled = (text, view) =>
  group(html("label", { class: "field" }, html("span", {}, text), view.node), [view]);

/**
 * A value that has no control of its own is typed as JSON.
 * @param {Sound} sound @param {string} key
 * @returns {View}
 */
function control(sound, key) {
  const row = rowNamed(tables.sound, key);
  const text = row ? labelOf(row) : capitalised(wordsOf(key));
  const value = sound.value(key);
  if (row?.kind === "flag") return checkbox(`sound ${text}`, text, value);
  if (row?.words) return labelled(text, choice(`sound ${text}`, row.words, value));
  if (row?.kind === "number" || row?.kind === "whole") return parameter("sound", scaleOf(row), value);
  const take = (/** @type {string} */ typed) => {
    try {
      value.write(JSON.parse(typed));
    } catch {
      tell(`${text}: ${typed} is not JSON`);
    }
  };
  return labelled(
    text,
    textBox(`sound ${text}`, () => JSON.stringify(value.read()), take),
  );
}

/** One number, or two to pick between. @param {Sound} sound @param {string} key */
function rangeControls(sound, key) {
  const row = rowNamed(tables.sound, key);
  const scale = scaleOf(row);
  const value = sound.value(key);
  const varies = Array.isArray(value.read());
  const toggle = checkbox(`sound random ${key}`, `Random ${key}`, {
    read: () => varies,
    write: (on) => value.write(on ? [value.read(), value.read()] : value.read()[1]),
  });
  if (!varies) return [parameter("sound", scale, value), toggle];
  const ends = ["from", "to"].map((word, end) =>
    parameter(
      "sound",
      { ...scale, label: `${scale.label} ${word}` },
      {
        read: () => value.read()[end],
        // The other end gives way.
        write: (next) =>
          value.write(
            end === 0 ? [next, Math.max(next, value.read()[1])] : [Math.min(next, value.read()[0]), next],
          ),
      },
    ),
  );
  return [...ends, toggle];
}

/** @param {Sound} sound */
function filesCard({ mix, read, write }) {
  /** @type {string[]} */
  const files = read().files;
  const rows = files.map((path, i) => {
    const remove = () =>
      files.length > 1
        ? write({ files: files.toSpliced(i, 1) })
        : tell("a sound needs a file, so add another first");
    return line(fixed(nameNode(shortPath(mix, path))), singleButton("×", remove, `Remove file ${i + 1}`));
  });
  const adder = fileChooser(
    mix,
    "Add a file",
    () => "",
    (path) => write({ files: [...files, path] }),
    "+ File",
  );
  return card("sound", "Files", "Files", [], [...rows, adder]);
}

/** @param {Sound} sound */
function layersCard({ mix, name, read, write }) {
  /** @param {string} layer */
  const spelled = (layer) =>
    typeof read().layers[layer] === "string" ? { file: read().layers[layer] } : read().layers[layer];
  /** @param {string} layer @param {object | undefined} value */
  const put = (layer, value) => write({ layers: { ...read().layers, [layer]: value } });
  const rows = Object.keys(read().layers).map((layer) => {
    const volume = () => spelled(layer)?.volume ?? 1;
    const view = parameter(
      "layer",
      { ...scaleOf(rowNamed(tables.voice, "volume")), label: layer },
      {
        read: volume,
        write: (next) => put(layer, { ...spelled(layer), volume: next }),
        mark: () => driven(mix, { sound: name, layer, key: "volume" }, volume()),
      },
    );
    return line(
      view,
      singleButton("×", () => put(layer, undefined), `Remove layer ${layer}`),
    );
  });
  /** @param {string} file */
  const add = (file) => {
    const layer = baseName(file).replace(/\.[^.]*$/, "");
    if (Object.hasOwn(read().layers, layer)) tell(`there is a layer named '${layer}' already`);
    else put(layer, { file });
  };
  return card(
    "sound",
    "Layers",
    "Layers",
    [],
    [...rows, fileChooser(mix, "Add a layer", () => "", add, "+ Layer")],
  );
}

/**
 * The gain against distance, as docs/space.md gives it.
 * @param {Sound} sound
 * @returns {View}
 */
function falloffCurve(sound) {
  const { node, draw } = linePlot("Falloff curve");
  const end = node.appendChild(html("small", { class: "end" }));
  const differs = changeDetector();
  const refresh = () => {
    const values = falloff.map((key) => sound.value(key).read());
    if (!differs(values)) return;
    const [kind, near, far, rolloff] = values;
    /** @param {number} d */
    const gain = (d) => {
      if (d <= near || d >= far) return d <= near ? 1 : 0;
      if (kind === "linear") return 1 - (rolloff * (d - near)) / (far - near);
      const taper = Math.min(1, (20 * (far - d)) / (far - near));
      return taper * (kind === "inverse" ? near / (near + rolloff * (d - near)) : (d / near) ** -rolloff);
    };
    const reach = Math.max(near, far);
    draw(
      Array.from({ length: 101 }, (_, i) => [
        i / 100,
        0.04 + 0.9 * clamp(gain((reach * i) / 100) || 0, 0, 1),
      ]),
    );
    end.textContent = numberText(reach, "");
  };
  return { node, refresh };
}

/** @param {Sound} sound @param {Parameter} row */
function firstValue({ usual }, { key, kind, unit, words, low }) {
  /** @type {Record<string, unknown>} */
  const starts = {
    highpass: 200,
    bpm: 120,
    order: "shuffle",
    beatsPerBar: 4,
    loopEnd: 1,
    position: [0, 0],
    velocity: [0, 0, 0],
    direction: [0, 0, -1],
    cone: {},
    sends: [{ to: "master" }],
    markers: { start: 0 },
  };
  return (
    starts[key] ??
    (kind === "flag" || undefined) ??
    usual(key) ??
    words?.[0] ??
    (unit === "hertz" ? 2000 : (low ?? 0))
  );
}

/** The keys of a definition that go on its card of options. @param {Record<string, unknown>} sound */
const optionsOf = (sound) =>
  Object.keys(sound)
    .filter((key) => !placed.includes(key) && sound[key] !== undefined)
    .sort();

/** @type {EditorKind} */
export const soundEditor = {
  noun: "sound",
  builtIn: [],
  shape(mix, name) {
    const sound = mix.get("sounds", name);
    return [
      sound.files,
      Object.keys(sound.layers ?? {}),
      !sound.intro,
      optionsOf(sound),
      ranged.map((key) => Array.isArray(sound[key])),
    ];
  },
  build(mix, name) {
    const sound = soundOf(mix, name);
    const bus = choice(
      "Bus of the sound",
      [["", "(default)"], ...mix.busNames().map((each) => /** @type {[string, string]} */ ([each, each]))],
      {
        read: () => sound.read().bus ?? "",
        write: (to) => sound.write({ bus: to || undefined }),
      },
    );
    /** @param {string} key @param {View} view */
    const optional = (key, view) =>
      line(
        view,
        singleButton("×", () => sound.write({ [key]: undefined }), `Remove ${wordsOf(key)}`),
      );
    const given = optionsOf(sound.read());
    const options = given.map((key) => optional(key, control(sound, key)));
    const path = () => shortPath(mix, sound.read().intro ?? "");
    const intro = fileChooser(mix, "sound Intro", path, sound.value("intro").write);
    if (sound.read().intro) options.unshift(optional("intro", labelled("Intro", intro)));
    const unfit = sound.read().layers ? ["order", "playlist"] : [];
    /** @type {[string, string][]} */
    const more = tables.sound
      .filter(({ key }) => ![...placed, ...given, ...unfit].includes(key))
      .map((row) => [row.key, labelOf(row)]);
    if (!sound.read().intro) more.push(["intro", "Intro"]);
    const addOption = (/** @type {string} */ key) =>
      sound.write({
        [key]: key === "intro" ? filesOf(sound.read())[0] : firstValue(sound, rowNamed(tables.sound, key)),
      });
    const curve = choice(
      "sound Attenuation",
      rowNamed(tables.sound, "attenuation").words ?? [],
      sound.value("attenuation"),
    );
    return {
      heading: [group(html("label", {}, "on ", bus.node), [bus])],
      adders: [fixed(menu("+ Option", "Add an option", more, addOption))],
      cards: [
        sound.read().layers ? layersCard(sound) : filesCard(sound),
        card(
          "sound",
          "Ranges",
          "Volume and pitch",
          [],
          ranged.flatMap((key) => rangeControls(sound, key)),
        ),
        card(
          "sound",
          "Limits",
          "Limits",
          [],
          limits.map((key) => control(sound, key)),
        ),
        card(
          "sound",
          "Falloff",
          "Falloff",
          [curve],
          [falloffCurve(sound), ...falloff.slice(1).map((key) => control(sound, key))],
        ),
        ...(options.length > 0 ? [card("sound", "Options", "Options", [], options)] : []),
      ],
      empty: "",
    };
  },
};
