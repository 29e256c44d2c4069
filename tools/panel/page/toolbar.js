// The top bar: the file, the transport, the state of the link, and Save.
import { byId, setText } from "./dom.js";
import { command } from "./notice.js";
import { baseName } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { State } from "./types.js" */

const outputs = {
  none: "Rendered by the game",
  silent: "No sound device: running silently",
  suspended: "Suspended",
};

/** @param {"good" | "poor" | "lost"} health @param {string} text */
export function showLink(health, text) {
  document.body.dataset.link = health;
  setText(byId("link"), text);
}

/**
 * Gives the function that brings the bar up to date.
 * @param {Mix} mix
 */
export function toolbar(mix) {
  let saved = false;

  const save = async () => {
    await mix.settled();
    saved = await command("save", {});
  };
  byId("save").addEventListener("click", save);
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    // A number that is still being typed belongs in the save.
    if (event.target instanceof HTMLInputElement) event.target.dispatchEvent(new Event("commit"));
    save();
  });
  byId("play").addEventListener("click", () => command("transport", { play: true }));
  byId("stop").addEventListener("click", () => command("transport", { play: false }));

  return (/** @type {State} */ { file, unsaved, transport, device }) => {
    setText(byId("file"), baseName(file) || "No mix file");
    byId("file").title = file;
    byId("transport").hidden = !transport;
    setText(byId("saved"), unsaved ? "Unsaved changes" : saved ? "Saved" : "");
    const heard = device.state === "running" || device.state === "none";
    showLink(heard ? "good" : "poor", device.state === "running" ? device.name : outputs[device.state]);
  };
}
