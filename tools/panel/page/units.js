// Numbers and names, as the page writes and reads them.

/** The bottom of faders and meters, in dB. A control set there gives silence. */
export const floorDb = -60;

/** @param {number} gain */
export const toDb = (gain) => 20 * Math.log10(gain);

/** @param {number} db */
export const fromDb = (db) => 10 ** (db / 20);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {number} gain */
export function dbText(gain) {
  return gain < 1e-5 ? "−∞" : toDb(gain).toFixed(1).replace("-0.0", "0.0").replace("-", "−");
}

/** @param {number} hz */
export const hzText = (hz) => (hz < 1000 ? `${Math.round(hz)}` : `${Number((hz / 1000).toFixed(1))}k`);

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** Leaves alone a first word that is a name or a path. @param {string} text */
export const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

/** "minDistance" as "min distance". @param {string} key */
export const wordsOf = (key) => key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

/** @param {string} text */
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {number} seconds */
export const clockText = (seconds) =>
  `${Math.floor(seconds / 60)}:${(Math.floor((seconds % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`;

/** With as many digits as are worth reading. @param {number} value @param {string} unit */
export function numberText(value, unit) {
  if (!Number.isFinite(value)) return value < 0 ? "-∞" : "∞";
  const digits = unit === "dB" || Math.abs(value) >= 100 ? 2 : 3;
  return String(Number(value.toFixed(digits === 2 && Math.abs(value) >= 1000 ? 0 : digits)));
}

/** @type {Record<string, Record<string, number>>} What may follow a number in a box of each unit. */
const suffixes = {
  dB: { db: 1 },
  Hz: { hz: 1, k: 1e3, khz: 1e3 },
  ms: { ms: 1, s: 1e3 },
  s: { s: 1, ms: 1e-3 },
};

/**
 * Reads a number as people type or paste it, with any dash for a minus and a point or a comma for decimals.
 * @param {string} typed @param {string} unit
 * @returns {number | string} The number, or why it is none.
 */
export function parseNumber(typed, unit) {
  const text = typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s/g, "")
    .replace(/[\p{Pd}−]/gu, "-");
  if (/^-(∞|inf(inity)?)(db)?$/.test(text)) return -Infinity;
  const [, digits, suffix] = /^([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)([a-z]*)$/.exec(text) ?? [];
  const factor = suffix ? suffixes[unit]?.[suffix] : 1;
  if (!digits || typeof factor !== "number") return `"${typed}" is not a number${unit && ` of ${unit}`}`;
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits))
    return `"${typed}" could be ${digits.replace(",", "")} or ${digits.replace(",", ".")}; type one of those`;
  return Number(digits.replace(",", ".")) * factor;
}
