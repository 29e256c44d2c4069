// Choosing what a link or a snapshot drives.
import { choice, fixed, menu } from "./controls.js";
import { nameNode, singleButton } from "./dom.js";
import { idOf, targetsOf } from "./driven.js";
import { scaleOf } from "./parameters.js";

/** @import { Mix } from "./mix.js" */
/** @import { Scale, Target } from "./types.js" */

/**
 * A menu of the buses and sounds, which gives the first target of the one that is chosen.
 * @param {Mix} mix @param {string} title @param {string} label @param {boolean} buses
 * @param {(first: ReturnType<typeof targetsOf>[0]) => void} add
 */
export function ownerMenu(mix, title, label, buses, add) {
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
export function targetParts(mix, label, target, retarget, remove) {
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

/** What a list of targets names, and what there is to name. @param {Mix} mix @param {Target[]} targets */
export const shapeOf = (mix, targets) => [
  mix.names("sounds").join(),
  targets.map((target) => [idOf(mix, target), targetsOf(mix, target).map(({ text }) => text)]),
];
