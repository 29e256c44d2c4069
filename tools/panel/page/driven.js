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
export const inOctaves = (key) => ["frequency", "lowpass", "highpass", "pitch"].includes(key);
/** Whether what drives a key multiplies it. @param {string} key */
export const multiplies = (key) => key === "volume" || key === "pitch";

/** @param {string} key @param {number} from @param {number} to @param {number} share */
const between = (key, from, to, share) =>
  inOctaves(key) ? from * (to / from) ** share : from + (to - from) * share;

/** @param {Link} link @param {number} x */
export function linkValue({ key, points }, x) {
  const next = points.findIndex(([at]) => at > x);
  if (next <= 0) return points[next < 0 ? points.length - 1 : 0][1];
  const [[x0, y0], [x1, y1]] = [points[next - 1], points[next]];
  return between(key, y0, y1, (x - x0) / (x1 - x0));
}

/**
 * `value`, once the links and the snapshots that are up have had their say.
 * @param {Mix} mix @param {Target} target @param {any} value
 */
export function driven(mix, target, value) {
  const { parameters = [], snapshots = [] } = mix.state;
  if (typeof value !== "number" || parameters.length + snapshots.length === 0) return value;
  const id = idOf(mix, target);
  const { key } = target;
  const hits = (/** @type {Target} */ other) => other.key === key && idOf(mix, other) === id;
  for (const link of linksOf(mix).filter(hits)) {
    const x = parameters.find(({ name }) => name === link.parameter)?.value;
    if (x !== undefined) value = linkValue(link, x) * (multiplies(key) ? value : 1);
  }
  for (const { name, weight } of snapshots) {
    for (const { value: own } of weight > 0 ? (mix.get("snapshots", name) ?? []).filter(hits) : [])
      value = multiplies(key) ? value * (1 + (own - 1) * weight) : between(key, value, own, weight);
  }
  return value;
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
      .filter(({ kind, ramps }) => kind === "number" && ramps)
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
