// Levels and names, as the page writes them.

/** The bottom of faders and meters, in dB. A control set there gives silence. */
export const floorDb = -60;

/** @param {number} gain */
export const toDb = (gain) => 20 * Math.log10(gain);

/** @param {number} db */
export const fromDb = (db) => 10 ** (db / 20);

/** @param {number} db */
export const gainAt = (db) => (db === floorDb ? 0 : fromDb(db));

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
