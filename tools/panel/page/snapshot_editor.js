// A snapshot, with its targets.
import { card, parameter } from "./controls.js";
import { ownerMenu, shapeOf, targetParts } from "./targets.js";

/** @import { EditorKind, Target } from "./types.js" */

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
