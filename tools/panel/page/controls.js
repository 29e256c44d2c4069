// Inputs that follow the engine, except while the user is at them.
import { html } from "./dom.js";
import { floorDb, gainAt, toDb } from "./units.js";

/** @import { Scale, View } from "./types.js" */

/** @type {EventTarget | null} */
let held = null;
addEventListener("pointerdown", (event) => (held = event.target), true);
for (const release of ["pointerup", "pointercancel"]) addEventListener(release, () => (held = null), true);

/** Shows a gain in dB. @type {Pick<Scale, "unit" | "show" | "store">} */
export const asDb = { unit: "dB", show: (gain) => (gain > 0 ? toDb(gain) : floorDb), store: gainAt };

/**
 * A slider and a number box for one value.
 * @param {string} label @param {Scale} scale @param {() => number} read @param {(value: number) => void} write
 */
export function inputsFor(label, scale, read, write) {
  const { min, max, log, unit, show = Number, store = Number } = scale;
  const warp = log ? Math.log10 : Number;
  const step = log ? 0.01 : unit === "dB" ? 0.5 : 10 ** Math.round(Math.log10((max - min) / 100));
  const range = html("input", { type: "range", "aria-label": label, min: warp(min), max: warp(max), step });
  const box = html("input", { type: "number", "aria-label": `${label} value`, step: "any" });
  let typing = false;

  range.addEventListener("input", () => {
    write(store(log ? Number((10 ** range.valueAsNumber).toPrecision(3)) : range.valueAsNumber));
  });
  box.addEventListener("input", () => (typing = true));
  box.addEventListener("blur", () => (typing = false));
  const commit = () => {
    const value = typing ? store(box.valueAsNumber) : NaN;
    typing = false;
    if (Number.isFinite(value)) write(value);
  };
  box.addEventListener("change", commit);
  box.addEventListener("commit", commit);

  const refresh = () => {
    const shown = show(read());
    const text = String(Number(shown.toFixed(unit === "dB" || Math.abs(shown) >= 100 ? 1 : 2)));
    if (held !== range) range.value = String(warp(Math.max(shown, min)));
    if (!typing && box.value !== text) box.value = text;
    const spoken = `${text} ${unit}`;
    if (range.getAttribute("aria-valuetext") !== spoken) range.setAttribute("aria-valuetext", spoken);
  };
  return { range, box, refresh };
}

/**
 * A labelled row for one parameter.
 * @param {string} owner @param {Scale} scale @param {() => number} read @param {(value: number) => void} write
 * @returns {View}
 */
export function parameter(owner, scale, read, write) {
  const { range, box, refresh } = inputsFor(`${owner} ${scale.label}`, scale, read, write);
  const label = html("label", {}, html("span", {}, scale.label), range);
  return { node: html("div", { class: "parameter" }, label, box, html("small", {}, scale.unit)), refresh };
}

/**
 * @param {string} label @param {string[]} names @param {() => string} read @param {(name: string) => void} write
 * @returns {View}
 */
export function choice(label, names, read, write) {
  const node = html("select", { "aria-label": label }, ...names.map((name) => new Option(name, name)));
  let shown = "";
  node.addEventListener("change", () => write((shown = node.value)));
  const refresh = () => {
    if (shown !== read()) node.value = shown = read();
  };
  return { node, refresh };
}

/**
 * @param {HTMLElement} node @param {View[]} views
 * @returns {View}
 */
export function group(node, views) {
  return { node, refresh: () => views.forEach((view) => view.refresh()) };
}
