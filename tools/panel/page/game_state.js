// The list of parameters and snapshots, each with a slider to try it.
import { group, inputsFor } from "./controls.js";
import { button, byId, changeDetector, html, keepingFocus, nameNode, setAttribute } from "./dom.js";
import { command } from "./notice.js";
import { parameterScale } from "./parameter_editor.js";

/** @import { Mix } from "./mix.js" */
/** @import { View } from "./types.js" */

/** @typedef {"parameters" | "snapshots"} Kind */

const weightScale = { label: "Weight", unit: "", min: 0, max: 1, low: 0, high: 1 };

/**
 * What is tried is the game's state, so it is no edit and is never saved.
 * @param {Mix} mix @param {Kind} part @param {string} name
 * @returns {View}
 */
function row(mix, part, name) {
  const open = button("", () => mix.select(part, name), `Edit ${name}`);
  open.dataset.selects = "";
  open.className = "title";
  open.append(nameNode(name), html("small", {}, part.slice(0, -1)));
  const node = html("li", {}, open);
  const selection = () => setAttribute(open, "aria-pressed", String(mix.isSelected(part, name)));
  if (name === "distance" && part === "parameters") return { node, refresh: selection };

  /** @type {number | undefined} */
  let wanted;
  const live = () =>
    part === "parameters"
      ? mix.state.parameters?.find((each) => each.name === name)?.value
      : mix.state.snapshots?.find((each) => each.name === name)?.weight;
  // One request at a time, so that the last to arrive is the last that was made.
  const write = async (/** @type {number} */ value) => {
    const sending = wanted !== undefined;
    wanted = value;
    if (sending) return;
    for (let sent; sent !== wanted;) await command("try", { part, name, value: (sent = wanted) });
    wanted = undefined;
  };
  const scale = part === "parameters" ? parameterScale(mix, name) : weightScale;
  const inputs = inputsFor(`Try ${name}`, scale, { read: () => wanted ?? live() ?? 0, write });
  node.append(inputs.track, inputs.box);
  return { node, refresh: () => (selection(), inputs.refresh()) };
}

/** Gives the function that brings the list up to date. @param {Mix} mix */
export function stateList(mix) {
  const list = byId("states");
  const name = byId("state-name", HTMLInputElement);
  byId("add-state").addEventListener("submit", async (event) => {
    event.preventDefault();
    const snapshot = event.submitter?.id === "add-snapshot";
    if (await mix.add(snapshot ? "snapshots" : "parameters", name.value.trim(), snapshot ? [] : {}))
      name.value = "";
  });
  const differs = changeDetector();
  let view = group(list, []);
  return () => {
    if (list.hidden) return;
    const parameters = mix.names("parameters").sort();
    const snapshots = mix.names("snapshots").sort();
    if (differs([parameters.map((each) => [each, parameterScale(mix, each)]), snapshots])) {
      const rows = [
        ...parameters.map((each) => row(mix, "parameters", each)),
        ...snapshots.map((each) => row(mix, "snapshots", each)),
        row(mix, "parameters", "distance"),
      ];
      keepingFocus(list, () => list.replaceChildren(...rows.map(({ node }) => node)));
      view = group(list, rows);
    }
    view.refresh();
  };
}
