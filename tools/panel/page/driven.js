// What links and snapshots can drive, and what they are doing to it now.
import { labelOf, rowNamed, rowsOf, tables } from "./parameters.js";

/** @import { Mix } from "./mix.js" */
/** @import { Link, Parameter, Target } from "./types.js" */

/** @param {Mix} mix @returns {Link[]} */
export const linksOf = (mix) => mix.get("links") ?? [];

/** The same text for all the ways to write one target. @param {Mix} mix @param {Target} target */
export function idOf(mix, { bus, sound, effect, send, layer, key }) {
  const index =
    typeof effect === "string"
      ? mix.bus(bus ?? "").effects.findIndex((each) => Reflect.get(each, "id") === effect)
      : effect;
  return JSON.stringify({ bus, sound, effect: index, send, layer, key });
}

/** Whether a key's values are joined in octaves. @param {string} key */
const inOctaves = (key) => ["frequency", "lowpass", "highpass", "pitch"].includes(key);
/** Whether what drives a key multiplies it. @param {string} key */
const multiplies = (key) => key === "volume" || key === "pitch";

/** @param {Link} link @param {number} x */
export function linkValue({ key, points }, x) {
  const next = points.findIndex(([at]) => at > x);
  if (next <= 0) return points[next < 0 ? points.length - 1 : 0][1];
  const [[x0, y0], [x1, y1]] = [points[next - 1], points[next]];
  const share = (x - x0) / (x1 - x0);
  return inOctaves(key) ? y0 * (y1 / y0) ** share : y0 + (y1 - y0) * share;
}

/**
 * `value`, once the links and the snapshots that are up have had their say.
 * @param {Mix} mix @param {Target} target @param {any} value
 */
export function driven(mix, target, value) {
  const id = idOf(mix, target);
  const found = mix.state.driven.find(
    (each) => each.target.key === target.key && idOf(mix, each.target) === id,
  );
  if (!found || typeof value !== "number") return value;
  return found.factor === undefined ? found.heard : value * found.factor;
}

/**
 * All that can be driven in a bus or a sound, each with the value at which it changes nothing.
 * @param {Mix} mix @param {Pick<Target, "bus" | "sound">} owner
 * @returns {{target: Target, text: string, row: Parameter, neutral: number}[]}
 */
export function targetsOf(mix, { bus, sound }) {
  /** @param {Parameter[]} rows @param {object} where @param {string} prefix @param {Record<string, any>} values */
  const within = (rows, where, prefix, values) =>
    rows
      .filter(({ drivable }) => drivable)
      .map((row) => ({
        target: { bus, sound, ...where, key: row.key },
        text: prefix + labelOf(row),
        row,
        neutral: multiplies(row.key)
          ? 1
          : (values[row.key] ?? row.default ?? (row.key === "lowpass" ? 20000 : Math.max(row.low ?? 0, 0))),
      }));
  if (bus === undefined) {
    const own = mix.get("sounds", sound) ?? {};
    const volume = [rowNamed(tables.voice, "volume")];
    const layers = Object.keys(own.layers ?? {}).flatMap((layer) =>
      within(volume, { layer }, `${layer}: `, {}),
    );
    return [...within(tables.voice, {}, "", own), ...layers];
  }
  const { effects, sends } = mix.bus(bus);
  return [
    ...within(tables.bus, {}, "", {}),
    ...effects.flatMap((each, effect) =>
      within(rowsOf(each), { effect }, `${each.type} ${effect + 1}: `, each),
    ),
    ...sends.flatMap((each) => within(tables.send, { send: each.to }, `→ ${each.to}: `, each)),
  ];
}
