// Turns the engine's tables of parameters into scales for controls, and into new entries.
import { call } from "./api.js";
import { asDb } from "./controls.js";
import { floorDb, toDb } from "./units.js";

/** @import { Effect, Parameter, Scale, Tables } from "./types.js" */

/** @type {Tables} Empty until loadTables() has ended. */
export const tables = { effects: [], duck: [], send: [], voice: [] };

export async function loadTables() {
  if (tables.effects.length === 0) Object.assign(tables, await call("parameters"));
}

export const unitSigns = { none: "", gain: "", decibels: "dB", hertz: "Hz", seconds: "s" };

/** @type {Pick<Scale, "unit" | "show" | "store">} */
const asMs = { unit: "ms", show: (seconds) => seconds * 1000, store: (ms) => ms / 1000 };

/**
 * @param {Parameter} row
 * @returns {Scale}
 */
export function scaleOf({ label, unit, slider, ...range }) {
  const { low, high, logarithmic: log } = slider ?? { low: range.low ?? 0, high: range.high ?? 1 };
  if (unit === "gain") return { label, min: floorDb, max: Math.round(toDb(high)), ...asDb };
  if (unit === "seconds" && high <= 10) return { label, min: low * 1000, max: high * 1000, log, ...asMs };
  return { label, min: low, max: high, log, unit: unitSigns[unit] };
}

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

/**
 * The parameters that have a bearing on this effect.
 * @param {Effect} effect
 * @returns {Parameter[]}
 */
export function rowsOf(effect) {
  const rows = tables.effects.find(({ type }) => type === effect.type)?.parameters ?? [];
  if (effect.type !== "filter") return rows;
  const shelf = effect.filter.endsWith("shelf");
  const resonant = effect.filter === "lowpass" || effect.filter === "highpass";
  /** @type {Partial<Parameter>} */
  const resonance = { label: "Resonance", unit: "decibels", slider: { low: -12, high: 24 } };
  return rows
    .filter(({ key }) => (key === "q" ? !shelf : key !== "gainDb" || shelf || effect.filter === "peaking"))
    .map((row) => (row.key === "q" && resonant ? { ...row, ...resonance } : row));
}
