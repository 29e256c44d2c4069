// What can be set on each kind of effect, duck rule and send, and what a new one starts as.
import { asDb } from "./controls.js";
import { floorDb } from "./units.js";

/** @import { DuckRule, Effect, Scale } from "./types.js" */
/** @typedef {Record<string, Scale>} Scales */

/** @type {Pick<Scale, "unit" | "show" | "store">} */
const asMs = { unit: "ms", show: (seconds) => seconds * 1000, store: (ms) => ms / 1000 };

/** @type {BiquadFilterType[]} */
export const filterTypes = [
  "lowpass",
  "highpass",
  "bandpass",
  "notch",
  "allpass",
  "peaking",
  "lowshelf",
  "highshelf",
];

/** @type {Effect[]} */
export const newEffects = [
  { type: "filter", filter: "lowpass", frequency: 2000, q: 1, gainDb: 0 },
  { type: "reverb", seconds: 1.5, wet: 0.35, damping: 0.3, preDelay: 0, decay: 3 },
  // Automatic make-up would make the bus louder the moment it is added.
  { type: "compressor", thresholdDb: -24, ratio: 4, kneeDb: 12, attack: 0.003, release: 0.25, makeupDb: 0 },
  { type: "gain", gainDb: 0 },
];

/** @type {Omit<DuckRule, "trigger">} */
export const newDuckRule = { amount: 0.3, attack: 0.05, release: 0.4, threshold: 0.003, hold: 0 };

/** @type {Scales} */
export const duckScales = {
  amount: { label: "Duck to", min: floorDb, max: 0, ...asDb },
  threshold: { label: "Threshold", min: floorDb, max: 0, ...asDb },
  attack: { label: "Attack", min: 2, max: 2000, log: true, ...asMs },
  hold: { label: "Hold", min: 0, max: 2000, ...asMs },
  release: { label: "Release", min: 10, max: 10000, log: true, ...asMs },
};

/** @type {Scale} */
export const sendScale = { label: "Level", min: floorDb, max: 12, ...asDb };

/**
 * The parameters that have a bearing on this effect, by their keys.
 * @param {Effect} effect
 * @returns {Scales}
 */
export function scalesOf(effect) {
  const gainDb = { label: "Gain", unit: "dB", min: -24, max: 24 };
  switch (effect.type) {
    case "filter": {
      const frequency = { label: "Frequency", unit: "Hz", min: 20, max: 20000, log: true };
      if (effect.filter.endsWith("shelf")) return { frequency, gainDb };
      if (effect.filter === "lowpass" || effect.filter === "highpass") {
        return { frequency, q: { label: "Resonance", unit: "dB", min: -12, max: 24 } };
      }
      const q = { label: "Q", unit: "", min: 0.1, max: 31.7, log: true };
      return effect.filter === "peaking" ? { frequency, q, gainDb } : { frequency, q };
    }
    case "reverb":
      return {
        seconds: { label: "Length", unit: "s", min: 0.1, max: 20, log: true },
        wet: { label: "Wet", unit: "", min: 0, max: 1 },
        damping: { label: "Damping", unit: "", min: 0, max: 1 },
        preDelay: { label: "Pre-delay", min: 0, max: 250, ...asMs },
        decay: { label: "Decay", unit: "", min: 0.1, max: 20, log: true },
      };
    case "compressor":
      return {
        thresholdDb: { label: "Threshold", unit: "dB", min: -80, max: 0 },
        ratio: { label: "Ratio", unit: ":1", min: 1, max: 31.7, log: true },
        kneeDb: { label: "Knee", unit: "dB", min: 0, max: 40 },
        attack: { label: "Attack", min: 0.1, max: 1000, log: true, ...asMs },
        release: { label: "Release", min: 10, max: 3170, log: true, ...asMs },
        ...(effect.makeupDb !== undefined && { makeupDb: { ...gainDb, label: "Make-up" } }),
      };
    case "gain":
      return { gainDb: { ...gainDb, min: -48 } };
    case "custom":
      return {};
  }
}
