// The top bar: the file, the transport, the output, and the commands that act on the whole document.
import { typing } from "./controls.js";
import { byId, letterOf, setAttribute, setText } from "./dom.js";
import { pressed } from "./gesture.js";
import { command, dismiss } from "./notice.js";
import { baseName, clockText } from "./units.js";

/** @import { Mix } from "./mix.js" */

const outputs = {
  none: "Rendered by the game",
  silent: "No sound device: running silently",
  suspended: "Suspended",
};

/** Gives the function that brings the bar up to date. @param {Mix} mix */
export function toolbar(mix) {
  let saved = false;
  const save = () => {
    // A number that is still being typed belongs in the save.
    typing?.commit();
    mix.command("save", {}, () => (saved = true));
  };
  /** Shows what the step has changed. @param {"undo" | "redo"} route */
  const step = (route) => {
    dismiss();
    mix.command(route, {}, (subject) => subject?.part && mix.select(subject.part, subject.name));
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    save,
    undo: () => step("undo"),
    redo: () => step("redo"),
    revert: () => mix.command("revert"),
    release: () => mix.command("release"),
    play: () => command("transport", { play: true }),
    stop: () => {
      command("stop", {});
      if (mix.state.transport) command("transport", { play: false });
    },
  };
  for (const [id, act] of Object.entries(actions))
    byId(id).addEventListener("click", () => byId(id).ariaDisabled !== "true" && act());

  addEventListener("keydown", (event) => {
    const key = letterOf(event);
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["s", "z", "y"].includes(key)) return;
    // A box that is not the document's keeps the browser's own undo.
    if (
      key !== "s" &&
      event.target instanceof HTMLInputElement &&
      "native" in event.target.dataset &&
      event.target.value
    )
      return;
    event.preventDefault();
    if (document.body.dataset.link === "lost" || pressed) return;
    if (key === "s") save();
    else if (typing) typing.cancel();
    else step(key === "y" || event.shiftKey ? "redo" : "undo");
  });

  return () => {
    const { file, transport, device, sceneTime, held } = mix.state;
    const unsaved = mix.state.unsaved || mix.busy();
    saved &&= !unsaved || !mix.settled();
    setText(byId("file"), baseName(file) || "No mix file");
    setAttribute(byId("file"), "title", file);
    setAttribute(byId("play"), "hidden", transport ? null : "");
    setText(byId("scene-time"), sceneTime === null ? "" : clockText(sceneTime));
    setText(byId("saved"), mix.lostEdit ? "" : unsaved ? "Unsaved changes" : saved ? "Saved" : "");
    setAttribute(byId("release"), "hidden", held.length > 0 ? null : "");
    setText(byId("release"), `Release ${held.length} held`);
    for (const route of /** @type {const} */ (["undo", "redo"]))
      setAttribute(byId(route), "aria-disabled", String(!mix.state[route]));
    setAttribute(byId("revert"), "aria-disabled", String(!unsaved));
    if (document.body.dataset.link === "lost") return;
    setAttribute(
      document.body,
      "data-link",
      device.state === "running" || device.state === "none" ? "good" : "poor",
    );
    setText(byId("link"), device.state === "running" ? device.name : outputs[device.state]);
  };
}
