// The editor's cards: one for each effect, duck rule and send.
import { choice, group, parameter } from "./controls.js";
import { button, html } from "./dom.js";
import { rowsOf, scaleOf, tables } from "./parameters.js";
import { curveDb, filterCurve, frequencyAt, placeOf } from "./plot.js";
import { clamp } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { FilterEffect, Parameter, View } from "./types.js" */

/**
 * One entry of one of a bus's lists. The card is rebuilt if another kind of entry takes its place.
 * @template {"effects" | "duck" | "sends"} List
 * @param {Mix} mix @param {string} bus @param {List} list @param {number} index @param {string} label
 */
function entryOf(mix, bus, list, index, label) {
  /** @returns {Record<string, any>} */
  const read = () => mix.bus(bus)[list][index];
  /** @param {object | null} change */
  const write = (change) => mix.editEntry(bus, list, index, change);
  return {
    label,
    read,
    write,
    remover: () => button("×", () => write(null), `Remove ${label}`),
    /** @param {string} key @param {string[]} names */
    choice: (key, names) =>
      choice(
        `${label} ${key}`,
        names,
        () => read()[key],
        (name) => write({ [key]: name }),
      ),
  };
}
/** @typedef {ReturnType<typeof entryOf>} Entry */

/**
 * @param {string} label @param {string} text @param {() => boolean} read @param {(on: boolean) => void} write
 * @returns {View}
 */
function checkbox(label, text, read, write) {
  const box = html("input", { type: "checkbox", "aria-label": label });
  box.addEventListener("change", () => write(box.checked));
  return { node: html("label", { class: "check" }, box, text), refresh: () => void (box.checked = read()) };
}

/**
 * A parameter's controls. One that has no default can be left out, for the engine to work out.
 * @param {Entry} entry @param {Parameter} row
 */
function controlsOf(entry, row) {
  const read = () => entry.read()[row.key];
  const write = (/** @type {unknown} */ value) => entry.write({ [row.key]: value });
  if (typeof row.default === "boolean")
    return [checkbox(`${entry.label} ${row.label}`, row.label, read, write)];
  const views = read() === undefined ? [] : [parameter(entry.label, scaleOf(row), read, write)];
  if (row.default !== null) return views;
  const name = row.label.toLowerCase();
  const automatic = checkbox(
    `${entry.label} automatic ${name}`,
    `Automatic ${name}`,
    () => read() === undefined,
    (on) => write(on ? undefined : 0),
  );
  return [...views, automatic];
}

/**
 * Parameters that are words go in the heading, and the others under what `above` holds.
 * @param {string} kind @param {Entry} entry @param {string} title @param {Parameter[]} rows
 * @param {{ choices?: View[], buttons?: HTMLElement[], above?: View[] }} parts
 */
function card(kind, entry, title, rows, { choices = [], buttons = [entry.remover()], above = [] }) {
  const nodes = (/** @type {View[]} */ views) => views.map((view) => view.node);
  const heading = [...choices, ...rows.flatMap(({ key, words }) => (words ? entry.choice(key, words) : []))];
  const body = [...above, ...rows.flatMap((row) => (row.words ? [] : controlsOf(entry, row)))];
  const header = html("header", {}, html("h3", {}, title), ...nodes(heading), ...buttons);
  const node = html("div", { class: `card ${kind}`, role: "group", "aria-label": entry.label }, header);
  node.append(...nodes(body));
  return group(node, [...heading, ...body]);
}

/**
 * The filter's curve, with a handle that drags its frequency and its gain or resonance.
 * @param {Entry} entry @param {number} rate
 * @returns {View}
 */
function draggableCurve(entry, rate) {
  const filter = () => /** @type {FilterEffect} */ (entry.read());
  const { node, show } = filterCurve(`${entry.label} curve`, true, rate);
  const handle = node.appendChild(html("i", { class: "handle" }));
  const scales = Object.fromEntries(rowsOf(filter()).map((row) => [row.key, scaleOf(row)]));
  const upright = ["gainDb", "q"].find((key) => scales[key]?.unit === "dB");

  /** @param {PointerEvent} event */
  const drag = (event) => {
    if (!node.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = node.getBoundingClientRect();
    const db = Math.round((0.5 - (event.clientY - top) / height) * 4 * curveDb) / 2;
    entry.write({
      frequency: Number(frequencyAt(clamp((event.clientX - left) / width, 0, 1)).toPrecision(3)),
      ...(upright && { [upright]: clamp(db, scales[upright].min, scales[upright].max) }),
    });
  };
  node.addEventListener("pointerdown", (event) => {
    if (event.button === 0) node.setPointerCapture(event.pointerId);
    drag(event);
  });
  node.addEventListener("pointermove", drag);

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
      mix.edit(bus, { effects });
      const moved = document.querySelector(`#editor [aria-label="Move ${effect.type} ${to + 1} ${word}"]`);
      if (moved instanceof HTMLElement) moved.focus();
    };
    const possible = to >= 0 && to < chain.length;
    const node = button(symbol, possible ? move : () => {}, `Move ${entry.label} ${word}`);
    // Not `disabled`, which would drop the focus when an effect reaches the end.
    node.ariaDisabled = String(!possible);
    return node;
  };
  const buttons = [mover(-1, "‹", "earlier"), mover(1, "›", "later")];
  if (effect.type !== "custom") buttons.push(entry.remover());

  const above = effect.type === "filter" ? [draggableCurve(entry, mix.rate)] : [];
  if (effect.type === "custom")
    above.push(group(html("p", {}, "The game's own code. It can only be moved here."), []));
  return card("effect", entry, effect.type, rowsOf(effect), { buttons, above });
}

/** @param {Mix} mix @param {string} bus @param {number} index @param {string[]} others */
export function duckCard(mix, bus, index, others) {
  const entry = entryOf(mix, bus, "duck", index, `duck rule ${index + 1}`);
  return card("duck", entry, "Duck under", tables.duck, { choices: [entry.choice("trigger", others)] });
}

/** @param {Mix} mix @param {string} bus @param {number} index @param {string[]} others */
export function sendCard(mix, bus, index, others) {
  const entry = entryOf(mix, bus, "sends", index, `send ${index + 1}`);
  return card("send", entry, "Send to", tables.send, { choices: [entry.choice("to", others)] });
}
