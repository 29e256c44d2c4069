// The editor of whatever is selected: its name, and the cards of its kind.
import { busEditor } from "./bus_editor.js";
import { fixed, group, textBox } from "./controls.js";
import { byId, changeDetector, html, keepingFocus, singleButton } from "./dom.js";
import { tell } from "./notice.js";
import { parameterEditor } from "./parameter_editor.js";
import { snapshotEditor } from "./snapshot_editor.js";
import { soundEditor } from "./sound_editor.js";

/** @import { Mix } from "./mix.js" */
/** @import { EditorKind, Key, View } from "./types.js" */

/** @type {Record<string, EditorKind>} */
const kinds = {
  buses: busEditor,
  sounds: soundEditor,
  parameters: parameterEditor,
  snapshots: snapshotEditor,
};

/** @param {Mix} mix @param {Key} key */
function nameControls(mix, { part, name }) {
  const { noun, builtIn } = kinds[part];
  if (builtIn.includes(name) || !mix.get(part, name))
    return [fixed(html("h2", { class: "title", title: name }, name))];
  const rename = (/** @type {string} */ typed) => {
    const to = typed.trim();
    if (to && to !== name) mix.command("rename", { part, name, to }, () => mix.select(part, to));
  };
  const box = textBox(`Name of the ${noun}`, () => name, rename);
  Object.assign(box.node, {
    className: "title",
    title: "Type here to rename",
    size: Math.min(name.length + 2, 30),
  });
  const told = () => tell(`removed ${name}, and what referred to it. Ctrl+Z brings them back`, "news");
  return [
    box,
    fixed(singleButton("Remove", () => mix.command("remove", { part, name }, told), `Remove the ${noun}`)),
  ];
}

/** @param {Mix} mix @param {Key} key */
function build(mix, key) {
  const { heading, adders, cards, empty } = kinds[key.part].build(mix, key.name);
  const nodes = (/** @type {View[]} */ views) => views.map((view) => view.node);
  const top = [...nameControls(mix, key), ...heading];
  const row = html("div", { class: "cards", "data-empty": empty }, ...nodes(cards));
  const header = html("header", {}, ...nodes(top), html("span", { class: "adders" }, ...nodes(adders)));
  byId("editor").replaceChildren(header, row);
  return group(row, [...top, ...adders, ...cards]);
}

/**
 * Gives the function that scrolls a new row of cards as this one is, and then to whatever has been added.
 * @param {HTMLElement} old
 */
function keepPlace(old) {
  const controls = (/** @type {Element} */ row) => [...row.querySelectorAll("[aria-label]")];
  const known = controls(old).map((node) => node.ariaLabel);
  const tops = new Map(Array.from(old.children, (card) => [card.ariaLabel, card.scrollTop]));
  const { scrollLeft } = old;
  return (/** @type {HTMLElement} */ row) => {
    row.scrollLeft = scrollLeft;
    for (const card of row.children) card.scrollTop = tops.get(card.ariaLabel) ?? 0;
    if (controls(row).length <= known.length) return;
    const added = controls(row).find((node) => !known.includes(node.ariaLabel));
    for (const node of [added?.closest(".card"), added]) node?.scrollIntoView({ block: "nearest" });
  };
}

/** Moves the focus to the first control of the first card. */
export function focusEditor() {
  const node = byId("editor");
  const first =
    node.querySelector(".cards :is(input, select)") ?? node.querySelector("input, select, button");
  if (first instanceof HTMLElement) first.focus();
}

/**
 * Gives the function that brings the editor up to date. Its controls are replaced only when the set of them
 * changes, so a drag outlives any change of value.
 * @param {Mix} mix
 */
export function editor(mix) {
  const shapeDiffers = changeDetector();
  const keyDiffers = changeDetector();
  let view = group(html("div"), []);
  byId("editor").addEventListener("keydown", (event) => {
    const source = document.querySelector('main [data-selects][aria-pressed="true"]');
    if (event.key === "Escape" && source instanceof HTMLElement) source.focus();
  });
  return () => {
    const { part, name } = mix.selected;
    if (shapeDiffers([part, name, !mix.get(part, name), mix.busNames(), kinds[part].shape(mix, name)])) {
      const restore = keepPlace(view.node);
      keepingFocus(byId("editor"), () => (view = build(mix, mix.selected)));
      if (!keyDiffers(mix.selected)) restore(view.node);
    }
    view.refresh();
  };
}
