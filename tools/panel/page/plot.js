// Plots: filter curves, the spectrum, and lines that can be dragged.
import { changeDetector, html, svg } from "./dom.js";
import { asDrag } from "./gesture.js";
import { clamp, hzText, toDb } from "./units.js";

/** @import { FilterEffect } from "./types.js" */

const lowest = 20;
const highest = 20000;
const points = 160;

/** @param {number} x From 0 at the left to 1 at the right. */
export const frequencyAt = (x) => lowest * (highest / lowest) ** x;
/** @param {number} hz */
export const placeOf = (hz) => clamp(Math.log(hz / lowest) / Math.log(highest / lowest), 0, 1);

const frequencies = Float32Array.from({ length: points + 1 }, (_, i) => frequencyAt(i / points));

/** The highest that a filter takes. @param {number} rate */
export const topFrequency = (rate) => Math.floor(rate * 0.4995);

/** A curve reaches this many dB above and below its middle. */
export const curveDb = 30;

/** @param {string} label @param {boolean} labelled Whether the axis has numbers. */
function plot(label, labelled) {
  const marks = [50, 100, 200, 500, 1000, 2000, 5000, 10000];
  const upright = marks.map((hz) => `M${placeOf(hz) * points} 0V1`).join("");
  const grid = svg("path", { class: "grid", d: `${upright}M0 .5H${points}` });
  const trace = svg("path", { class: "trace" });
  const picture = svg("svg", { viewBox: `0 0 ${points} 1`, preserveAspectRatio: "none" }, grid, trace);
  const node = html("div", { class: "plot", role: "img", "aria-label": label }, picture);
  for (const hz of labelled ? [100, 1000, 10000] : []) {
    const mark = node.appendChild(html("small", {}, hzText(hz)));
    mark.style.left = `${placeOf(hz) * 100}%`;
  }
  /** @param {number[]} heights One for each frequency, from 0 to 1. */
  const draw = (heights) => {
    const line = heights.map((height, x) => `${x} ${(1 - clamp(height || 0, -0.1, 1.1)).toFixed(3)}`);
    trace.setAttribute("d", `M-9 2L${line.join("L")}L${points + 9} 2`);
  };
  return { node, draw };
}

/**
 * The response of filters in series. Mixtide's filters are Web Audio's, so the browser works it out.
 * @param {string} label @param {boolean} labelled @param {number} rate
 */
export function filterCurve(label, labelled, rate) {
  const { node, draw } = plot(label, labelled);
  const differs = changeDetector();
  /** @param {FilterEffect[]} filters */
  const show = (filters) => {
    if (!differs(filters)) return;
    const heights = Array.from(frequencies, () => 0.5);
    const gains = new Float32Array(frequencies.length);
    for (const { filter, frequency, q, gainDb } of filters) {
      const options = {
        type: filter,
        frequency: clamp(frequency, 10, topFrequency(rate)),
        Q: q,
        gain: gainDb,
      };
      new BiquadFilterNode(contextAt(rate), options).getFrequencyResponse(frequencies, gains, gains.slice());
      gains.forEach((gain, i) => (heights[i] += toDb(gain) / (2 * curveDb)));
    }
    draw(heights);
  };
  return { node, show };
}

/** @type {OfflineAudioContext | undefined} */
let context;

/** @param {number} sampleRate */
function contextAt(sampleRate) {
  return (context ??= new OfflineAudioContext({ length: 1, sampleRate }));
}

/**
 * Calls `act` with the pointer's place in `node`, from 0 to 1 rightward and upward, while it is pressed.
 * @param {HTMLElement} node @param {(x: number, y: number, first: boolean) => void} act
 */
export function onDrag(node, act) {
  /** @param {PointerEvent} event */
  const move = (event) => {
    if (!node.hasPointerCapture(event.pointerId)) return;
    const { left, bottom, width, height } = node.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (bottom - event.clientY) / height];
    asDrag(() => act(clamp(x, 0, 1), clamp(y, 0, 1), event.type === "pointerdown"));
  };
  node.addEventListener("pointerdown", (event) => {
    if (event.button === 0) node.setPointerCapture(event.pointerId);
    move(event);
  });
  node.addEventListener("pointermove", move);
}

/** A plot of points that are given from 0 to 1, rightward and upward. @param {string} label */
export function linePlot(label) {
  const trace = svg("path", { class: "trace" });
  const picture = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, trace);
  const node = html("div", { class: "plot", role: "img", "aria-label": label }, picture);
  /** @param {number[][]} line */
  const draw = (line) => {
    const steps = [[-0.1, line[0][1]], ...line, [1.1, line[line.length - 1][1]]];
    trace.setAttribute("d", `M-.1 2L${steps.map(([x, y]) => `${x} ${1 - y}`).join("L")}L1.1 2`);
  };
  return { node, draw };
}

/** The master's spectrum, which rises at once and falls gently. */
export function spectrum() {
  const { node, draw } = plot("Spectrum of the master", true);
  let heights = Array.from(frequencies, () => 0);
  /** @param {number[]} bins @param {number} rate */
  const show = (bins, rate) => {
    const binAt = (/** @type {number} */ x) => (frequencyAt(x / points) / (rate / 2)) * bins.length;
    heights = heights.map((before, x) => {
      const below = Math.floor(binAt(x));
      const between = bins[below] + (bins[below + 1] - bins[below]) * (binAt(x) - below);
      const within = bins.slice(Math.ceil(binAt(x - 0.5)), Math.ceil(binAt(x + 0.5)));
      return Math.max(Math.max(between || 0, ...within) / 270, before - 0.04);
    });
    draw(heights);
  };
  return { node, show };
}
