// A parameter with its links, and a snapshot with its targets.
import { card, choice, fixed, group, menu, numberBox, parameter, shareOf, valueAt } from "./controls.js";
import { changeDetector, html, nameNode, singleButton } from "./dom.js";
import { idOf, linksOf, linkValue, targetsOf } from "./driven.js";
import { pressed } from "./gesture.js";
import { scaleOf } from "./parameters.js";
import { linePlot, onDrag } from "./plot.js";
import { clamp, numberText } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { EditorKind, Link, Scale, Target, View } from "./types.js" */

/** The share of a curve's plot, at each edge, that lies outside its scales. */
const margin = 0.07;
const grabPixels = 12;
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

/**
 * A menu of the buses and sounds, which gives the first target of the one that is chosen.
 * @param {Mix} mix @param {string} title @param {string} label @param {boolean} buses
 * @param {(first: ReturnType<typeof targetsOf>[0]) => void} add
 */
function ownerMenu(mix, title, label, buses, add) {
  /** @param {"bus" | "sound"} kind @param {string[]} names */
  const list = (kind, names) =>
    fixed(
      menu(`${title} ${kind}`, `${label} ${kind}`, names, (name) => add(targetsOf(mix, { [kind]: name })[0])),
    );
  return [...(buses ? [list("bus", mix.busNames())] : []), list("sound", mix.names("sounds").sort())];
}

/**
 * The heading of a link's or a snapshot's card, and the scale of what it drives.
 * @param {Mix} mix @param {string} label @param {Target} target
 * @param {(next: ReturnType<typeof targetsOf>[0]) => void} retarget @param {() => void} remove
 */
function targetParts(mix, label, target, retarget, remove) {
  const all = targetsOf(mix, target);
  const ids = all.map((each) => idOf(mix, each.target));
  const own = all[ids.indexOf(idOf(mix, target))];
  const list = choice(
    `${label} target`,
    all.map(({ text }, i) => /** @type {[string, string]} */ ([ids[i], text])),
    {
      read: () => idOf(mix, target),
      write: (id) => retarget(all[ids.indexOf(id)]),
    },
  );
  /** @type {Scale} */
  const plain = { label: target.key, unit: "", min: 0, max: 1, low: -Infinity, high: Infinity };
  const heading = [
    fixed(nameNode(target.bus ?? target.sound ?? "")),
    fixed(singleButton("×", remove, `Remove ${label}`)),
  ];
  return { heading, list, scale: own ? scaleOf(own.row) : plain };
}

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

/** @param {Mix} mix @param {number} index Among all links. @param {string} label */
function linkCard(mix, index, label) {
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
  const across = { ...parameterScale(mix, name), label: name };
  const [x, y] = [across, scale].map((each, axis) =>
    numberBox(`${label} point ${"xy"[axis]}`, each, {
      read: () => read().points[current()][axis],
      write: (value) => write(read().points.with(current(), read().points[current()].with(axis, value))),
    }),
  );
  const next = () => (chosen.point = (current() + 1) % read().points.length);
  const add = () => write(read().points.toSpliced(current(), 0, read().points[chosen.point++]));
  const drop = () => read().points.length > 1 && write(read().points.toSpliced(current(), 1));
  const nextButton = singleButton("›", () => {}, `Next point of ${label}`);
  nextButton.addEventListener("click", next);
  const buttons = [
    nextButton,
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

/** What a list of targets names, and what there is to name. @param {Mix} mix @param {Target[]} targets */
const shapeOf = (mix, targets) => [
  mix.names("sounds").join(),
  targets.map((target) => [idOf(mix, target), targetsOf(mix, target).map(({ text }) => text)]),
];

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
        ...placesOf(mix, name).map((index, i) => linkCard(mix, index, `link ${i + 1}`)),
      ],
      empty: "",
    };
  },
};

/** @type {EditorKind} */
export const snapshotEditor = {
  noun: "snapshot",
  builtIn: [],
  shape: (mix, name) => shapeOf(mix, mix.get("snapshots", name)),
  build(mix, name) {
    /** @returns {(Target & {value: number})[]} */
    const read = () => mix.get("snapshots", name);
    const write = (/** @type {object[]} */ targets) => mix.replace("snapshots", name, targets);
    const cards = read().map((own, i) => {
      const label = `target ${i + 1}`;
      const { heading, list, scale } = targetParts(
        mix,
        label,
        own,
        ({ target, neutral }) => write(read().with(i, { ...target, value: neutral })),
        () => write(read().toSpliced(i, 1)),
      );
      const value = parameter(label, scale, {
        read: () => read()[i].value,
        write: (next) => write(read().with(i, { ...read()[i], value: next })),
      });
      return card("link", label, "", heading, [list, value]);
    });
    return {
      heading: [],
      adders: ownerMenu(mix, "+ Target in a", "Add a target in a", true, ({ target, neutral }) =>
        write([...read(), { ...target, value: neutral }]),
      ),
      cards,
      empty: "No targets yet",
    };
  },
};
