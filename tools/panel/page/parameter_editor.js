// A parameter, with its links.
import { card, fixed, parameter } from "./controls.js";
import { html } from "./dom.js";
import { linksOf } from "./driven.js";
import { pressed } from "./gesture.js";
import { linkCard } from "./link_card.js";
import { scaleOf } from "./parameters.js";
import { ownerMenu, shapeOf } from "./targets.js";

/** @import { Mix } from "./mix.js" */
/** @import { EditorKind, Scale } from "./types.js" */

/** @type {Scale | undefined} */
let lastScale;

/**
 * The values of a parameter that matter: those of its links' points, and its own.
 * @param {Mix} mix @param {string} name
 * @returns {Scale}
 */
export function parameterScale(mix, name) {
  const points = linksOf(mix).flatMap((link) => (link.parameter === name ? link.points.map(([x]) => x) : []));
  const all = [0, name === "distance" ? 10 : 1, mix.get("parameters", name)?.value ?? 0, ...points];
  return {
    label: "Value",
    unit: "",
    min: Math.min(...all),
    max: Math.max(...all),
    low: -Infinity,
    high: Infinity,
  };
}

/** @param {Mix} mix @param {string} name */
const placesOf = (mix, name) =>
  linksOf(mix).flatMap((link, index) => (link.parameter === name ? [index] : []));

/** @type {EditorKind} */
export const parameterEditor = {
  noun: "parameter",
  builtIn: ["distance"],
  shape(mix, name) {
    const places = placesOf(mix, name);
    // The scale follows the points, but not while one is dragged.
    const scale = pressed ? undefined : parameterScale(mix, name);
    return [
      places,
      shapeOf(
        mix,
        places.map((index) => linksOf(mix)[index]),
      ),
      (lastScale = scale ?? lastScale),
    ];
  },
  build(mix, name) {
    const across = parameterScale(mix, name);
    /** @param {string} key @param {Scale} scale @param {number} usual */
    const row = (key, scale, usual) =>
      parameter(name, scale, {
        read: () => mix.get("parameters", name)[key] ?? usual,
        write: (value) => mix.edit("parameters", name, { [key]: value }),
        mark: () =>
          key === "value" ? mix.state.parameters?.find((each) => each.name === name)?.value : undefined,
      });
    const glide = scaleOf({
      key: "glide",
      label: "Glide",
      kind: "number",
      unit: "seconds",
      low: 0,
      high: 3600,
      default: 0,
      slider: { low: 0, high: 5 },
    });
    const own =
      name === "distance"
        ? [fixed(html("p", {}, "Built in: each spatial voice's distance from its listener."))]
        : [row("value", { ...across, label: "Starts at" }, 0), row("glide", glide, 0.015)];
    return {
      heading: [],
      adders: ownerMenu(mix, "+ Link to a", "Add a link to a", name !== "distance", ({ target, neutral }) =>
        mix.replace("links", "", [
          ...linksOf(mix),
          {
            parameter: name,
            ...target,
            points: [
              [across.min, neutral],
              [across.max, neutral],
            ],
          },
        ]),
      ),
      cards: [
        card("link", "Parameter", "Parameter", [], own),
        ...placesOf(mix, name).map((index, i) => linkCard(mix, index, `link ${i + 1}`, across)),
      ],
      empty: "",
    };
  },
};
