// Choosing among the sound files under the mix's folder.
import { call } from "./api.js";
import { textBox } from "./controls.js";
import { byId } from "./dom.js";

/** @import { Mix } from "./mix.js" */

/** As the page shows it. @param {Mix} mix @param {string} path */
export const shortPath = (mix, path) =>
  path.startsWith(`${mix.folder}/`) ? path.slice(mix.folder.length + 1) : path;

/**
 * A definition's files, or those of its layers in order of name.
 * @param {Record<string, any>} sound
 * @returns {string[]}
 */
export function filesOf({ files = [], layers = {} }) {
  const names = Object.keys(layers).sort();
  return [...files, ...names.flatMap((name) => layers[name]?.file ?? layers[name] ?? [])];
}

async function listFiles() {
  /** @type {{files: string[]}} */
  const { files } = await call("files").catch(() => ({ files: [] }));
  byId("files").replaceChildren(...files.map((file) => new Option(file)));
}

/**
 * A box that suggests files as a part of a name is typed. It gives `write` an absolute path.
 * @param {Mix} mix @param {string} label @param {() => string} read @param {(path: string) => void} write
 */
export function fileChooser(mix, label, read, write, placeholder = "Type or pick a file") {
  const box = textBox(label, read, (typed) => {
    const path = typed.trim().replaceAll("\\", "/");
    if (path) write(/^([a-z]:)?\//i.test(path) || !mix.folder ? path : `${mix.folder}/${path}`);
  });
  const { node } = box;
  node.setAttribute("list", "files");
  node.placeholder = placeholder;
  node.addEventListener("focus", listFiles);
  // A suggestion that is picked needs no Enter.
  node.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent) || event.inputType === "insertReplacementText") node.blur();
  });
  return box;
}
