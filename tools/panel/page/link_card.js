// A link's card: its target, and its curve with points to drag.
import { card, group, numberBox, shareOf, valueAt } from "./controls.js";
import { button, changeDetector, html, singleButton } from "./dom.js";
import { linksOf, linkValue } from "./driven.js";
import { linePlot, onDrag } from "./plot.js";
import { targetParts } from "./targets.js";
import { clamp, numberText } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { Link, Scale, View } from "./types.js" */

/** The share of a curve's plot, at each edge, that lies outside its scales. */
const margin = 0.07;
const grabPixels = 12;

/**
 * A link's curve. A press takes the nearest point, or makes one.
 * @param {string} label @param {Scale} across @param {Scale} upright @param {() => Link} read
 * @param {(points: number[][]) => void} write @param {{point: number}} chosen @param {() => number | undefined} now
 * @returns {View}
 */
function linkCurve(label, across, upright, read, write, chosen, now) {
  const { node, draw } = linePlot(`${label} curve`);
  node.classList.add("draggable");
  const cursor = node.appendChild(html("i", { class: "cursor" }));
  const handles = node.appendChild(html("span"));
  node.append(html("small", { class: "end" }, numberText(across.max, "")));
  const inset = (/** @type {number} */ share) => margin + share * (1 - 2 * margin);
  const outset = (/** @type {number} */ share) => clamp((share - margin) / (1 - 2 * margin), 0, 1);
  const place = (/** @type {number[]} */ [x, y]) => [inset(shareOf(across, x)), inset(shareOf(upright, y))];

  onDrag(node, (x, y, first) => {
    let { points } = read();
    const point = [valueAt(across, outset(x)), valueAt(upright, outset(y))];
    if (first) {
      const distances = points
        .map(place)
        .map(([px, py]) => Math.hypot((px - x) * node.clientWidth, (py - y) * node.clientHeight));
      chosen.point = distances.indexOf(Math.min(...distances));
      if (distances[chosen.point] <= grabPixels) return;
      chosen.point = points.filter(([at]) => at <= point[0]).length;
      points = points.toSpliced(chosen.point, 0, point);
    }
    write(points.with(chosen.point, point));
  });
  const differs = changeDetector();
  const refresh = () => {
    const x = now();
    cursor.hidden = x === undefined;
    if (x !== undefined) cursor.style.left = `${inset(shareOf(across, x)) * 100}%`;
    if (!differs([read().points, chosen.point])) return;
    const steps = Array.from({ length: 121 }, (_, i) => across.min + ((across.max - across.min) * i) / 120);
    draw(steps.map((at) => place([at, linkValue(read(), at)])));
    const dots = read()
      .points.map(place)
      .map(([px, py], i) => {
        const dot = html("i", { class: i === chosen.point ? "handle" : "handle plain" });
        Object.assign(dot.style, { left: `${px * 100}%`, top: `${100 - py * 100}%` });
        return dot;
      });
    handles.replaceChildren(...dots);
  };
  return { node, refresh };
}

/** @param {Mix} mix @param {number} index Among all links. @param {string} label @param {Scale} range */
export function linkCard(mix, index, label, range) {
  const read = () => linksOf(mix)[index];
  const { parameter: name } = read();
  const put = (/** @type {Link} */ link) => mix.replace("links", "", linksOf(mix).with(index, link));
  const chosen = { point: 0 };
  const current = () => (chosen.point = Math.min(chosen.point, read().points.length - 1));
  /** A point cannot pass its neighbours. @param {number[][]} points */
  const write = (points) => {
    const at = Math.min(chosen.point, points.length - 1);
    const x = clamp(points[at][0], points[at - 1]?.[0] ?? -Infinity, points[at + 1]?.[0] ?? Infinity);
    put({ ...read(), points: points.with(at, [x, points[at][1]]) });
  };
  const { heading, list, scale } = targetParts(
    mix,
    label,
    read(),
    ({ target, neutral }) =>
      put({ parameter: name, ...target, points: read().points.map(([x]) => [x, neutral]) }),
    () => mix.replace("links", "", linksOf(mix).toSpliced(index, 1)),
  );
  const across = { ...range, label: name };
  const [x, y] = [across, scale].map((each, axis) =>
    numberBox(`${label} point ${"xy"[axis]}`, each, {
      read: () => read().points[current()][axis],
      write: (value) => write(read().points.with(current(), read().points[current()].with(axis, value))),
    }),
  );
  const next = () => (chosen.point = (current() + 1) % read().points.length);
  const add = () => write(read().points.toSpliced(current(), 0, read().points[chosen.point++]));
  const drop = () => read().points.length > 1 && write(read().points.toSpliced(current(), 1));
  const buttons = [
    button("›", next, `Next point of ${label}`),
    singleButton("+", add, `Add a point to ${label}`),
    singleButton("−", drop, `Remove the point of ${label}`),
  ];
  const foot = html(
    "div",
    { class: "line point" },
    "At",
    x.node,
    "is",
    y.node,
    html("small", {}, scale.unit),
    ...buttons,
  );
  const now = () => mix.state.parameters?.find((each) => each.name === name)?.value;
  return card("link", label, "", heading, [
    list,
    linkCurve(label, across, scale, read, write, chosen, now),
    group(foot, [x, y]),
  ]);
}
