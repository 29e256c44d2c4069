// Turns the engine's tables of parameters into scales for controls, and into new entries.
import { call } from "./api.js";
import { topFrequency } from "./plot.js";
import { capitalised, clamp, floorDb, fromDb, toDb, wordsOf } from "./units.js";

/** @import { Effect, FilterEffect, Parameter, Scale, Tables } from "./types.js" */

/** @type {Tables} Empty until loadTables() has ended. */
export const tables = { effects: [], bus: [], duck: [], send: [], voice: [], sound: [], rate: 48000 };

export async function loadTables() {
  if (tables.effects.length === 0) Object.assign(tables, await call("parameters"));
}

export const unitSigns = { none: "", gain: "", decibels: "dB", hertz: "Hz", seconds: "s" };

/** @type {Record<string, Parameter["slider"]>} For rows that give no slider, by their key or else their unit. */
const sliders = {
  pitch: { low: 0.25, high: 4, logarithmic: true },
  priority: { low: -10, high: 10 },
  minDistance: { low: 0.1, high: 10000, logarithmic: true },
  maxDistance: { low: 0.1, high: 10000, logarithmic: true },
  bpm: { low: 40, high: 240 },
  beatsPerBar: { low: 1, high: 16 },
  hertz: { low: 20, high: 20000, logarithmic: true },
  seconds: { low: 0, high: 30 },
};

/** @param {Parameter} row */
export const labelOf = ({ key, label }) =>
  label === key ? capitalised(wordsOf(key).replace(/ db$/, "")) : label;

/**
 * @param {Parameter} row
 * @returns {Scale}
 */
export function scaleOf(row) {
  const { key, unit } = row;
  const low = row.low ?? -Infinity;
  const high = Math.min(row.high ?? Infinity, unit === "hertz" ? topFrequency(tables.rate) : Infinity);
  const slider = row.slider ?? sliders[key] ?? sliders[unit] ?? { low: row.low ?? 0, high: row.high ?? 10 };
  const scale = { label: labelOf(row), low, high, log: slider.logarithmic, whole: row.kind === "whole" };
  if (unit === "gain")
    return {
      ...scale,
      min: floorDb,
      max: Math.round(toDb(slider.high)),
      unit: "dB",
      show: toDb,
      store: fromDb,
    };
  if (unit !== "seconds" || slider.high > 10)
    return { ...scale, min: slider.low, max: slider.high, unit: unitSigns[unit] };
  const [show, store] = [(/** @type {number} */ s) => s * 1000, (/** @type {number} */ ms) => ms / 1000];
  return { ...scale, min: slider.low * 1000, max: slider.high * 1000, unit: "ms", show, store };
}

/** @param {Parameter[]} rows @param {string} key */
export const rowNamed = (rows, key) => /** @type {Parameter} */ (rows.find((row) => row.key === key));

/** @type {Record<string, object>} Where a new entry starts elsewhere than at its defaults. */
const starts = {
  filter: { frequency: 2000 },
  // Automatic make-up would make the bus louder the moment it is added.
  compressor: { ratio: 4, kneeDb: 12, makeupDb: 0 },
  send: { gain: 0.25 },
};

/** @param {string} kind An effect's type, "duck" or "send". @param {Parameter[]} rows */
export function startingValues(kind, rows) {
  return { ...Object.fromEntries(rows.map((row) => [row.key, row.default ?? undefined])), ...starts[kind] };
}

/** Whether a filter of this type takes its `q` in dB. @param {string} type */
const resonates = (type) => type === "lowpass" || type === "highpass";

/**
 * The parameters that have a bearing on this effect.
 * @param {Effect} effect
 * @returns {Parameter[]}
 */
export function rowsOf(effect) {
  const rows = tables.effects.find(({ type }) => type === effect.type)?.parameters ?? [];
  if (effect.type !== "filter") return rows;
  const shelf = effect.filter.endsWith("shelf");
  /** @type {Partial<Parameter>} */
  const q = resonates(effect.filter)
    ? { label: "Resonance", unit: "decibels", high: 60, slider: { low: -12, high: 24 } }
    : { low: 0.01 };
  return rows
    .filter(({ key }) => (key === "q" ? !shelf : key !== "gainDb" || shelf || effect.filter === "peaking"))
    .map((row) => (row.key === "q" ? { ...row, ...q } : row));
}

/**
 * What must change along with a filter's type, for it to stay as sharp as it was.
 * @param {FilterEffect} filter @param {string} type
 */
export function withFilterType({ filter, q }, type) {
  if (resonates(filter) === resonates(type) && (resonates(type) || q > 0)) return { filter: type };
  const sharpness = resonates(filter) ? fromDb(q) : q > 0 ? q : Math.SQRT1_2;
  const next = resonates(type) ? clamp(toDb(sharpness), -12, 24) : clamp(sharpness, 0.1, 30);
  return { filter: type, q: Number(next.toFixed(2)) };
}
