// The top bar: the file, the transport, the state of the link, and Save.
import { call, reasonOf, Refusal } from "./api.js";
import { byId, setText } from "./dom.js";
import { command, tell } from "./notice.js";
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
  const dialog = byId("comments", HTMLDialogElement);
  let saved = false;

  /** @param {boolean} loseComments */
  const save = async (loseComments) => {
    try {
      await mix.settled();
      await call("save", { loseComments });
      saved = true;
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 409)) return tell(reasonOf(error));
      setText(byId("comments-text"), `${reasonOf(error)}.`);
      dialog.returnValue = "";
      dialog.showModal();
    }
  };
  dialog.addEventListener("close", () => dialog.returnValue === "save" && save(true));
  byId("save").addEventListener("click", () => save(false));
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    // A number that is still being typed belongs in the save.
    if (event.target instanceof HTMLInputElement) event.target.dispatchEvent(new Event("commit"));
    if (!dialog.open) save(false);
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
