// A bus's cards: one for each effect, duck rule and send.
import { card, checkbox, choice, fixed, parameter, textBox } from "./controls.js";
import { html, singleButton } from "./dom.js";
import { driven } from "./driven.js";
import { fileChooser, shortPath } from "./files.js";
import { labelOf, rowsOf, scaleOf, tables, withFilterType } from "./parameters.js";
import { curveDb, filterCurve, frequencyAt, onDrag, placeOf } from "./plot.js";
import { clamp } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { FilterEffect, Parameter, View } from "./types.js" */

/** @typedef {"effects" | "duck" | "sends"} List */
/** @typedef {Record<string, any>} Values */

/** @param {Values} entry */
const kindOf = (entry) => entry.type ?? entry.trigger ?? entry.to;

/**
 * For each of the document's entries, the engine's that stands for it; and those that are left over.
 * @param {Values[]} own @param {Values[]} live
 */
export function pairUp(own, live) {
  const others = [...live];
  /** @type {(Values | undefined)[]} */
  const pairs = [];
  /** @type {((a: Values, b: Values) => boolean)[]} */
  const tests = [
    (a, b) => Object.keys(a).every((key) => a[key] === b[key]),
    (a, b) => kindOf(a) === kindOf(b),
  ];
  for (const fits of tests) {
    own.forEach((entry, i) => {
      const found = pairs[i] ? -1 : others.findIndex((other) => fits(entry, other));
      if (found >= 0) pairs[i] = others.splice(found, 1)[0];
    });
  }
  return { pairs, others };
}

/**
 * One entry of one of a bus's lists. The card is rebuilt if another kind of entry takes its place.
 * @param {Mix} mix @param {string} bus @param {List} list @param {number} index @param {string} label
 */
function entryOf(mix, bus, list, index, label) {
  /** @returns {Values[]} */
  const all = () => mix.bus(bus)[list];
  const read = () => all()[index];
  /** @param {object} change */
  const write = (change) => mix.edit("buses", bus, { [list]: all().with(index, { ...read(), ...change }) });
  /** @param {string} key */
  const mark = (key) => {
    const asked = mix.settled() ? pairUp(all(), mix.askedBus(bus)?.[list] ?? []).pairs[index] : undefined;
    const value = (asked ?? read())[key];
    if (list === "duck" || typeof value !== "number") return value;
    return driven(mix, list === "sends" ? { bus, send: read().to, key } : { bus, effect: index, key }, value);
  };
  return {
    label,
    read,
    write,
    /** @param {string} key */
    value: (key) => ({
      read: () => read()[key],
      write: (/** @type {any} */ value) =>
        write(
          key === "filter" ? withFilterType(/** @type {FilterEffect} */ (read()), value) : { [key]: value },
        ),
      mark: () => mark(key),
    }),
    remover: fixed(
      singleButton(
        "×",
        () => mix.edit("buses", bus, { [list]: all().toSpliced(index, 1) }),
        `Remove ${label}`,
      ),
    ),
  };
}
/** @typedef {ReturnType<typeof entryOf>} Entry */

/**
 * A parameter's controls. A number that has no default can be left out, for the engine to work out.
 * @param {Mix} mix @param {Entry} entry @param {Parameter} row
 * @returns {View[]}
 */
function controlsOf(mix, entry, row) {
  const value = entry.value(row.key);
  const label = `${entry.label} ${labelOf(row)}`;
  if (row.kind === "word") return [];
  if (row.kind === "flag") return [checkbox(label, labelOf(row), value)];
  if (row.key === "file")
    return [fileChooser(mix, label, () => shortPath(mix, value.read() ?? ""), value.write)];
  if (row.kind === "text") return [textBox(label, () => value.read() ?? "", value.write)];
  if (row.kind === "other") return [];
  const views = value.read() === undefined ? [] : [parameter(entry.label, scaleOf(row), value)];
  if (row.default !== null) return views;
  const name = labelOf(row).toLowerCase();
  const automatic = checkbox(`${entry.label} automatic ${name}`, `Automatic ${name}`, {
    read: () => value.read() === undefined,
    write: (on) => value.write(on ? undefined : 0),
  });
  return [...views, automatic];
}

/**
 * The filter's curve, with a handle that drags its frequency and its gain or resonance.
 * @param {Entry} entry
 * @returns {View}
 */
function draggableCurve(entry) {
  const filter = () => /** @type {FilterEffect} */ (entry.read());
  const { node, show } = filterCurve(`${entry.label} curve`, true, tables.rate);
  node.classList.add("draggable");
  const handle = node.appendChild(html("i", { class: "handle" }));
  const scales = Object.fromEntries(rowsOf(filter()).map((row) => [row.key, scaleOf(row)]));
  const upright = ["gainDb", "q"].find((key) => scales[key]?.unit === "dB");
  onDrag(node, (x, y) => {
    const db = Math.round((y - 0.5) * 4 * curveDb) / 2;
    entry.write({
      frequency: Math.min(Number(frequencyAt(x).toPrecision(3)), scales.frequency.high),
      ...(upright && { [upright]: clamp(db, scales[upright].min, scales[upright].max) }),
    });
  });
  const refresh = () => {
    show([filter()]);
    handle.style.left = `${placeOf(filter().frequency) * 100}%`;
    handle.style.top = `${50 - (50 * (upright ? entry.read()[upright] : 0)) / curveDb}%`;
  };
  return { node, refresh };
}

/** @param {Mix} mix @param {string} bus @param {number} index */
export function effectCard(mix, bus, index) {
  const chain = mix.bus(bus).effects;
  const effect = chain[index];
  const entry = entryOf(mix, bus, "effects", index, `${effect.type} ${index + 1}`);

  /** @param {number} step @param {string} symbol @param {string} word */
  const mover = (step, symbol, word) => {
    const to = index + step;
    const move = () => {
      const effects = [...mix.bus(bus).effects];
      [effects[index], effects[to]] = [effects[to], effects[index]];
      mix.edit("buses", bus, { effects });
      const moved = document.querySelector(`#editor [aria-label="Move ${effect.type} ${to + 1} ${word}"]`);
      if (moved instanceof HTMLElement) moved.focus();
    };
    const possible = to >= 0 && to < chain.length;
    const node = singleButton(symbol, possible ? move : () => {}, `Move ${entry.label} ${word}`);
    // Not `disabled`, which would drop the focus when an effect reaches the end.
    node.ariaDisabled = String(!possible);
    return fixed(node);
  };
  const rows = rowsOf(effect);
  const choices = rows.flatMap(({ key, words }) =>
    words ? choice(`${entry.label} ${key}`, words, entry.value(key)) : [],
  );
  const body = rows.flatMap((row) => controlsOf(mix, entry, row));
  if (effect.type === "filter") body.unshift(draggableCurve(entry));
  return card(
    "effect",
    entry.label,
    effect.type,
    [...choices, mover(-1, "‹", "earlier"), mover(1, "›", "later"), entry.remover],
    body,
  );
}

/** @param {Mix} mix @param {string} bus @param {"duck" | "sends"} list @param {number} index @param {string[]} others */
export function routeCard(mix, bus, list, index, others) {
  const [kind, name, title, key] =
    list === "duck" ? ["duck", "duck rule", "Duck under", "trigger"] : ["send", "send", "Send to", "to"];
  const entry = entryOf(mix, bus, list, index, `${name} ${index + 1}`);
  const body = tables[list === "duck" ? "duck" : "send"].flatMap((row) => controlsOf(mix, entry, row));
  return card(
    kind,
    entry.label,
    title,
    [choice(`${entry.label} ${key}`, others, entry.value(key)), entry.remover],
    body,
  );
}
