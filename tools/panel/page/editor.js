// The selected bus's parent, effect chain, duck rules and sends.
import { duckCard, effectCard, sendCard } from "./cards.js";
import { choice, group } from "./controls.js";
import { button, byId, changeDetector, html, keepingFocus } from "./dom.js";
import { rowsOf, startingValues, tables } from "./parameters.js";

/** @import { Mix } from "./mix.js" */

/** @param {string} text @param {string} label @param {string[]} names @param {(name: string) => void} add */
function adder(text, label, names, add) {
  const select = html("select", { "aria-label": label }, ...names.map((name) => new Option(name, name)));
  const node = button(`+ ${text}`, () => add(select.value), `Add ${text.toLowerCase()}`);
  return html("span", { class: "joined" }, node, select);
}

/** @param {Mix} mix @param {string} name */
function build(mix, name) {
  const bus = () => mix.bus(name);
  const others = [...mix.buses.keys()].filter((other) => other !== name);
  const header = html("header", {}, html("h2", { class: "name" }, name));
  const views = [
    ...bus().effects.map((_, i) => effectCard(mix, name, i)),
    ...bus().duck.map((_, i) => duckCard(mix, name, i, others)),
    ...bus().sends.map((_, i) => sendCard(mix, name, i, others)),
  ];
  const cards = html("div", { class: "cards", "data-empty": "No effects, duck rules or sends" });
  cards.append(...views.map((view) => view.node));

  if (name !== "master") {
    const parent = choice(
      "Parent",
      others,
      () => bus().parent ?? "",
      (to) => mix.edit(name, { parent: to }),
    );
    header.append(html("label", {}, "into ", parent.node));
    views.push(parent);
  }
  /** @param {"effects" | "duck" | "sends"} list @param {string} kind @param {object} entry */
  const append = (list, kind, entry) => {
    mix.edit(name, { [list]: [...bus()[list], entry] });
    [...document.querySelectorAll(`.card.${kind}`)].at(-1)?.scrollIntoView({ block: "nearest" });
  };
  const add = header.appendChild(html("span", { class: "adders" }));
  for (const { type, parameters } of tables.effects) {
    const text = `+ ${type[0].toUpperCase()}${type.slice(1)}`;
    const effect = { type, ...startingValues(type, parameters) };
    add.append(button(text, () => append("effects", "effect", effect), `Add ${type}`));
  }
  // Every bus feeds the master, which therefore can neither duck, trigger a duck nor send. The likeliest
  // choice comes first: the voice as a trigger, and the newest bus as a target.
  const targets = others.filter((other) => other !== "master").reverse();
  const triggers = targets.toSorted((a, b) => Number(b === "voice") - Number(a === "voice"));
  if (name !== "master") {
    add.append(
      adder("Duck rule", "Trigger of the new duck rule", triggers, (trigger) =>
        append("duck", "duck", { trigger, ...startingValues("duck", tables.duck) }),
      ),
      adder("Send", "Target of the new send", [...targets, "master"], (to) =>
        append("sends", "send", { to, ...startingValues("send", tables.send) }),
      ),
    );
  }
  byId("editor").replaceChildren(header, cards);
  return group(cards, views);
}

/**
 * Gives the function that brings the editor up to date. Its controls are replaced only when the set of them
 * changes, so a drag outlives any change of value.
 * @param {Mix} mix
 */
export function editor(mix) {
  const shapeDiffers = changeDetector();
  let view = group(html("div"), []);
  return () => {
    const { name, effects, duck, sends } = mix.bus(mix.selected);
    const chain = effects.map((effect) => [
      effect.type,
      rowsOf(effect).map((row) => [row.label, Reflect.get(effect, row.key) === undefined]),
    ]);
    if (shapeDiffers([name, [...mix.buses.keys()], chain, duck.length, sends.length])) {
      const scrolled = view.node.scrollLeft;
      keepingFocus(byId("editor"), () => {
        view = build(mix, name);
        view.node.scrollLeft = scrolled;
      });
    }
    view.refresh();
  };
}
