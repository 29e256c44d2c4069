// The row of strips, under bars that show which bus holds which.
import { byId, changeDetector, html, keepingFocus, setOptions } from "./dom.js";
import { command, tell } from "./notice.js";
import { strip } from "./strip.js";

/** @import { Mix } from "./mix.js" */
/** @import { View } from "./types.js" */

const colours = ["#b794f6", "#4fd1c5", "#63b3ed", "#f6ad55", "#f687b3", "#9ae66e", "#ecd05b"];
const masterColour = "#cbd5e0";

/**
 * The buses depth first, each with the number of strips that it and those under it take.
 * @param {Mix} mix
 */
function layOut(mix) {
  /** @type {{name: string, depth: number, width: number, colour: string}[]} */
  const places = [];
  /** @param {string} name @param {number} depth @param {string} colour */
  const visit = (name, depth, colour) => {
    const place = { name, depth, width: 0, colour };
    const first = places.push(place) - 1;
    [...mix.buses.values()]
      .filter((bus) => bus.parent === name)
      .forEach((bus, i) => visit(bus.name, depth + 1, depth === 0 ? colours[i % colours.length] : colour));
    place.width = places.length - first;
  };
  visit("master", 0, masterColour);
  return places;
}

/** @param {Mix} mix */
function busForm(mix) {
  const name = byId("bus-name", HTMLInputElement);
  const parent = byId("bus-parent", HTMLSelectElement);
  byId("add-bus").addEventListener("submit", async (event) => {
    event.preventDefault();
    const bus = { name: name.value.trim(), parent: parent.value };
    if (mix.buses.has(bus.name)) tell(`There is a bus '${bus.name}' already`);
    else if (await command("edit", { buses: [bus] })) name.value = "";
  });
  return parent;
}

/**
 * Gives the function that brings the strips up to date.
 * @param {Mix} mix
 */
export function stripRow(mix) {
  const node = byId("strips");
  const parents = busForm(mix);
  /** @type {Map<string, View>} */
  const strips = new Map();
  const treeDiffers = changeDetector();

  const arrange = () => {
    for (const name of strips.keys()) if (!mix.buses.has(name)) strips.delete(name);
    const places = layOut(mix);
    // A bus that has been moved under its own child is out of the tree, until the engine has refused that.
    if (places.length < mix.buses.size) return;
    const rows = Math.max(...places.map((place) => place.depth));
    node.replaceChildren();
    places.forEach(({ name, depth, width, colour }, column) => {
      const view = strips.get(name) ?? strip(mix, name);
      strips.set(name, view);
      view.node.style.gridArea = `${rows + 1} / ${column + 1}`;
      view.node.style.setProperty("--colour", colour);
      node.append(view.node);
      if (width === 1) return;
      const bar = node.appendChild(html("div", { class: "branch" }, html("span", {}, name)));
      bar.style.gridArea = `${depth + 1} / ${column + 1} / auto / span ${width}`;
      bar.style.setProperty("--colour", colour);
    });
    node.style.gridTemplateRows = `repeat(${rows}, auto) 1fr`;
    setOptions(parents, [...mix.buses.keys()]);
  };

  return () => {
    if (treeDiffers([...mix.buses.values()].map((bus) => [bus.name, bus.parent])))
      keepingFocus(node, arrange);
    for (const view of strips.values()) view.refresh();
    const colour = strips.get(mix.selected)?.node.style.getPropertyValue("--colour");
    byId("editor").style.setProperty("--colour", colour ?? masterColour);
  };
}
