// Inputs that show the document, except while the user is at them. Each can carry a second mark, for the
// value that a scene, the game, a link or a snapshot gives it.
import { html, rebuilding, setAttribute } from "./dom.js";
import { asDrag, pressed } from "./gesture.js";
import { tell } from "./notice.js";
import { clamp, numberText, parseNumber } from "./units.js";

/** @import { Binding, Scale, View } from "./types.js" */

/** @type {{commit: () => void, cancel: () => void} | undefined} The box that holds text which is not in force. */
export let typing;

/**
 * A box whose text is taken on Enter or on leaving it, and dropped on Escape.
 * @param {string} label @param {() => string} read @param {(text: string) => void} write
 */
export function textBox(label, read, write) {
  const node = html("input", { type: "text", "aria-label": label, autocomplete: "off", spellcheck: "false" });
  const refresh = () => {
    if (typing !== session && node.value !== read()) node.value = read();
  };
  /** @param {boolean} take */
  const end = (take) => {
    if (typing !== session) return;
    typing = undefined;
    if (take) write(node.value);
    if (!rebuilding && node.isConnected) refresh();
  };
  const session = { commit: () => end(true), cancel: () => end(false) };
  node.addEventListener("input", () => (typing = session));
  node.addEventListener("blur", () => end(!rebuilding));
  node.addEventListener("keydown", (event) => {
    if (event.isComposing || typing !== session || !["Enter", "Escape"].includes(event.key)) return;
    event.stopPropagation();
    end(event.key === "Enter");
  });
  return { node, refresh };
}

/** @param {Scale} scale @param {number} stored */
const spell = ({ unit, show = Number }, stored) => `${numberText(show(stored), unit)} ${unit}`.trim();

/**
 * A box that takes only what the scale allows, and says in its units why not.
 * @param {string} label @param {Scale} scale @param {Binding<number>} value
 */
export function numberBox(label, scale, { read, write }) {
  const { unit, low, high, show = Number, store = Number } = scale;
  const text = (/** @type {number} */ stored) => numberText(show(stored), unit);
  const take = (/** @type {string} */ typed) => {
    if (typed.trim() === "") return;
    const shown = parseNumber(typed, unit);
    if (typeof shown === "string") return tell(`${scale.label}: ${shown}`);
    // The ends are allowed as they are shown, which may be a little past them.
    const [least, most] = [low, high].map((end) => Number(text(end).replace("∞", "Infinity")));
    if (
      shown >= least &&
      shown <= most &&
      Number.isFinite(store(shown)) &&
      (!scale.whole || Number.isInteger(shown))
    )
      return write(clamp(store(shown), low, high));
    const ends = [low > -Infinity && `from ${text(low)}`, high < Infinity && `up to ${text(high)}`];
    const range = [scale.whole ? "whole numbers" : "values", ...ends, unit].filter(Boolean).join(" ");
    tell(`${scale.label} takes ${range}, so it stays at ${spell(scale, clamp(read(), low, high))}`);
  };
  const box = textBox(label, () => text(clamp(read(), low, high)), take);
  box.node.className = "number";
  return box;
}

/** Where a stored value lies on a scale's slider, from 0 to 1. @param {Scale} scale @param {number} stored */
export function shareOf({ min, max, log, show = Number }, stored) {
  const shown = clamp(show(stored), min, max);
  return log ? Math.log(shown / min) / Math.log(max / min) : (shown - min) / (max - min);
}

/** The other way, rounded as a slider's steps are. @param {Scale} scale @param {number} share */
export function valueAt({ min, max, log, unit, low, high, store = Number }, share) {
  const shown = log ? min * (max / min) ** share : min + share * (max - min);
  const silent = share <= 0 && store(-Infinity) === 0;
  const step = unit === "dB" ? 0.5 : 10 ** Math.round(Math.log10((max - min) / 100));
  return silent
    ? 0
    : clamp(store(Number((log ? shown : Math.round(shown / step) * step).toPrecision(3))), low, high);
}

/**
 * A slider and a number box for one value.
 * @param {string} label @param {Scale} scale @param {Binding<number>} value
 */
export function inputsFor(label, scale, value) {
  const { min, max, log, unit, show = Number } = scale;
  const warp = log ? Math.log10 : Number;
  const usual = unit === "dB" ? 0.5 : 10 ** Math.round(Math.log10((max - min) / 100));
  const step = log ? 0.01 : scale.whole ? 1 : usual;
  const range = html("input", { type: "range", "aria-label": label, min: warp(min), max: warp(max), step });
  const mark = html("i", { class: "mark", hidden: "" });
  const box = numberBox(`${label} value`, scale, value);
  range.addEventListener("input", () => {
    const share = (range.valueAsNumber - warp(min)) / (warp(max) - warp(min));
    asDrag(() => value.write(scale.whole ? range.valueAsNumber : valueAt(scale, share)));
  });

  let drawn = NaN;
  const refresh = () => {
    const now = value.read();
    if (now !== drawn && pressed !== range) {
      range.value = String(warp(Math.max(show((drawn = now)), min)));
    } else if (pressed === range) drawn = NaN;
    box.refresh();
    setAttribute(range, "aria-valuetext", spell(scale, now));
    const other = value.mark?.();
    const marked = other !== undefined && spell(scale, other) !== spell(scale, now);
    setAttribute(mark, "hidden", marked ? null : "");
    setAttribute(range, "title", marked ? `Driven to ${spell(scale, other)}` : null);
    if (marked) mark.style.setProperty("--at", shareOf(scale, other).toFixed(3));
  };
  return { track: html("span", { class: "track" }, range, mark), range, box: box.node, refresh };
}

/**
 * A labelled row for one parameter.
 * @param {string} owner @param {Scale} scale @param {Binding<number>} value
 * @returns {View}
 */
export function parameter(owner, scale, value) {
  const { track, box, refresh } = inputsFor(`${owner} ${scale.label}`, scale, value);
  const label = html("span", { title: scale.label }, scale.label);
  return {
    node: html("div", { class: "parameter" }, label, track, box, html("small", {}, scale.unit)),
    refresh,
  };
}

/**
 * Shows that a control which is no slider is being driven.
 * @template T
 * @param {HTMLElement} node @param {Binding<T>} value @param {(other: T) => string} words
 */
export function showDriven(node, { read, mark }, words) {
  const other = mark?.();
  const marked = other !== undefined && other !== read();
  node.classList.toggle("driven", marked);
  setAttribute(node, "title", marked ? `Driven to ${words(other)}` : null);
}

/**
 * A list. While it is closed, keys only browse it, until Enter or Tab chooses.
 * @param {string} label @param {string[] | [string, string][]} options Values, or values with their texts.
 * @param {Binding<string>} value
 */
export function choice(label, options, value) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const node = html(
    "select",
    { "aria-label": label },
    ...pairs.map(([name, text]) => new Option(text, name)),
  );
  let keyed = false;
  let browsing = false;
  const refresh = () => {
    if (!browsing && node.value !== value.read()) node.value = value.read();
    showDriven(node, value, String);
  };
  /** @param {boolean} take */
  const end = (take) => {
    browsing = false;
    if (take && node.value !== value.read()) value.write(node.value);
    if (!rebuilding && node.isConnected) refresh();
  };
  node.addEventListener("keydown", (event) => {
    keyed = !["Enter", " ", "Tab"].includes(event.key) && !event.altKey;
    if (!browsing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    end(event.key === "Enter");
  });
  for (const type of ["keyup", "pointerdown"]) node.addEventListener(type, () => (keyed = false));
  node.addEventListener("change", () => (keyed ? (browsing = true) : end(true)));
  node.addEventListener("blur", () => browsing && end(!rebuilding));
  return { node, refresh };
}

/**
 * A list that does something with what is chosen, and then shows its title again.
 * @param {string} title @param {string} label @param {string[] | [string, string][]} options
 * @param {(name: string) => void} act
 */
export function menu(title, label, options, act) {
  const { node } = choice(label, options, { read: () => "", write: act });
  node.prepend(Object.assign(new Option(title, "", true, true), { hidden: true }));
  node.className = "menu";
  node.value = "";
  return node;
}

/**
 * @param {string} label @param {string} text @param {Binding<boolean>} value
 * @returns {View}
 */
export function checkbox(label, text, value) {
  const box = html("input", { type: "checkbox", "aria-label": label });
  box.addEventListener("change", () => value.write(box.checked));
  const refresh = () => {
    box.checked = value.read();
    showDriven(box, value, (on) => (on ? "on" : "off"));
  };
  return { node: html("label", { class: "check" }, box, text), refresh };
}

/**
 * @param {HTMLElement} node @param {View[]} views
 * @returns {View}
 */
export function group(node, views) {
  return { node, refresh: () => views.forEach((view) => view.refresh()) };
}

/** Something that never changes. @param {HTMLElement} node */
export const fixed = (node) => group(node, []);

/**
 * @param {string} kind @param {string} label @param {string} title @param {View[]} heading @param {View[]} body
 */
export function card(kind, label, title, heading, body) {
  const nodes = (/** @type {View[]} */ views) => views.map((view) => view.node);
  const header = html("header", {}, html("h3", {}, title), ...nodes(heading));
  const node = html(
    "div",
    { class: `card ${kind}`, role: "group", "aria-label": label },
    header,
    ...nodes(body),
  );
  return group(node, [...heading, ...body]);
}
