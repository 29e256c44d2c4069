// A bus's parent, effect chain, duck rules and sends.
import { effectCard, pairUp, routeCard } from "./cards.js";
import { card, choice, fixed, group, menu, parameter } from "./controls.js";
import { html, setText } from "./dom.js";
import { driven } from "./driven.js";
import { fileChooser } from "./files.js";
import { rowsOf, scaleOf, startingValues, tables } from "./parameters.js";
import { slotsOf } from "./strip.js";
import { capitalised } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { BusSettings, EditorKind, View } from "./types.js" */

const lists = /** @type {const} */ (["effects", "duck", "sends"]);

/**
 * What the engine's bus has that the document's lacks, and the other way round.
 * @param {Mix} mix @param {string} name
 * @returns {View}
 */
function othersCard(mix, name) {
  const text = html("p");
  const { node } = card("others", "Not in the mix", "Set by the game or scene", [], [fixed(text)]);
  node.hidden = true;
  const refresh = () => {
    const [own, live] = [mix.bus(name), mix.liveBus(name)];
    if (!live || !mix.settled()) return;
    /** @param {BusSettings} a @param {BusSettings} b @param {string} verb */
    const lines = (a, b, verb) => {
      const more = Object.fromEntries(lists.map((list) => [list, pairUp(a[list], b[list]).others]));
      return slotsOf({ ...b, ...more }).map(([, words]) => `${verb}: ${words}`);
    };
    const all = [...lines(own, live, "Added"), ...lines(live, own, "Taken out")];
    node.hidden = all.length === 0;
    setText(text, [...all, "", "This is heard, and never saved."].join("\n"));
  };
  return { node, refresh };
}

/** The numbers of a bus that its strip has no control for. @param {Mix} mix @param {string} name */
function valueRows(mix, name) {
  const rows = tables.bus.filter(({ key, kind }) => kind === "number" && key !== "volume");
  return rows.map((row) => {
    const { key } = row;
    const of = (/** @type {object} */ bus) => Reflect.get(bus, key) ?? row.default ?? 1;
    return parameter(name, scaleOf(row), {
      read: () => of(mix.bus(name)),
      write: (value) => mix.edit("buses", name, { [key]: value }),
      mark: () => driven(mix, { bus: name, key }, of((mix.settled() && mix.askedBus(name)) || mix.bus(name))),
    });
  });
}

/** @param {Mix} mix @param {string} name @param {string[]} others */
function addersOf(mix, name, others) {
  /** @param {"effects" | "duck" | "sends"} list @param {object} entry */
  const append = (list, entry) => mix.edit("buses", name, { [list]: [...mix.bus(name)[list], entry] });
  const slot = html("span");
  /** @param {string} type */
  const addEffect = (type) => {
    const rows = tables.effects.find((kind) => kind.type === type)?.parameters ?? [];
    const effect = { type, ...startingValues(type, rows) };
    if (!rows.some(({ key }) => key === "file")) return append("effects", effect);
    const chooser = fileChooser(
      mix,
      `File of the new ${type}`,
      () => "",
      (file) => append("effects", { ...effect, file }),
    );
    slot.replaceChildren(chooser.node);
    chooser.node.focus();
  };
  /** @type {[string, string][]} */
  const types = tables.effects.map(({ type }) => [type, capitalised(type)]);
  const adders = [slot, menu("+ Effect", "Add an effect", types, addEffect)];
  // Every bus feeds the master, which therefore can neither duck, trigger a duck nor send.
  if (name === "master") return adders;
  const triggers = others.filter((other) => other !== "master");
  return [
    ...adders,
    menu("+ Duck under", "Add a duck rule", triggers, (trigger) =>
      append("duck", { trigger, ...startingValues("duck", tables.duck) }),
    ),
    menu("+ Send to", "Add a send", others, (to) =>
      append("sends", { to, ...startingValues("send", tables.send) }),
    ),
  ];
}

/** @type {EditorKind} */
export const busEditor = {
  noun: "bus",
  builtIn: ["master", "music", "sfx", "ui", "voice"],
  shape(mix, name) {
    const { effects, duck, sends } = mix.bus(name);
    const chain = effects.map((effect) => [
      effect.type,
      rowsOf(effect).map((row) => [row.label, Reflect.get(effect, row.key) === undefined]),
    ]);
    return [chain, duck.length, sends.length];
  },
  build(mix, name) {
    const bus = mix.bus(name);
    const others = mix.busNames().filter((other) => other !== name);
    const parent = choice("Parent", others, {
      read: () => mix.bus(name).parent ?? "",
      write: (to) => mix.edit("buses", name, { parent: to }),
      mark: () => (mix.settled() ? mix.askedBus(name)?.parent : undefined),
    });
    const heading = name === "master" ? [] : [group(html("label", {}, "into ", parent.node), [parent])];
    if (!mix.get("buses", name)) heading.push(fixed(html("small", {}, "Not in the mix, until it is edited")));
    return {
      heading: [...heading, ...valueRows(mix, name)],
      adders: addersOf(mix, name, others).map(fixed),
      cards: [
        ...bus.effects.map((_, i) => effectCard(mix, name, i)),
        ...bus.duck.map((_, i) => routeCard(mix, name, "duck", i, others)),
        ...bus.sends.map((_, i) => routeCard(mix, name, "sends", i, others)),
        othersCard(mix, name),
      ],
      empty: "No effects, duck rules or sends",
    };
  },
};
