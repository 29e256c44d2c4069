// What needs the user's eye until it is dealt with: edits to recover, conflicts, and broken files.
import { byId, changeDetector, html, keepingFocus, singleButton } from "./dom.js";
import { dbText, sentence } from "./units.js";

/** @import { Mix } from "./mix.js" */

/** In the page's units, where that is plain from the place. @param {string} place @param {string} json */
function valueText(place, json) {
  return /\.(volume|gain|amount|threshold)$/.test(place) && !isNaN(Number(json))
    ? `${dbText(Number(json))} dB`
    : json;
}

/** @param {string} kind @param {string} text @param {HTMLElement[]} buttons */
const banner = (kind, text, ...buttons) => html("li", { class: kind }, html("span", {}, text), ...buttons);

/** Gives the function that brings the banners up to date. @param {Mix} mix */
export function banners(mix) {
  const list = byId("banners");
  const differs = changeDetector();
  /** @param {string} text @param {string} route @param {object} body */
  const action = (text, route, body) => singleButton(text, () => mix.command(route, body));
  const short = (/** @type {string} */ text) => (mix.folder ? text.replaceAll(`${mix.folder}/`, "") : text);

  return () => {
    const { recoverable, behind, conflicts, notices } = mix.state;
    if (!differs([recoverable, behind, conflicts, notices])) return;
    const rows = notices.map((text) => banner("broken", sentence(short(text))));
    if (recoverable.length > 0) {
      const more = recoverable.length > 4 ? `, and ${recoverable.length - 4} more` : "";
      const text = `Edits from last time were not saved: ${recoverable.slice(0, 4).join(", ")}${more}.`;
      rows.push(
        banner(
          "offer",
          text,
          action("Restore", "recover", { restore: true }),
          action("Discard", "recover", { restore: false }),
        ),
      );
    }
    if (behind)
      rows.push(
        banner(
          "offer",
          "The file has changed. Your edits stay when it is reloaded.",
          action("Reload", "reload", {}),
        ),
      );
    for (const { place, mine, file } of conflicts) {
      const choices = [
        action(`Keep mine: ${short(valueText(place, mine))}`, "resolve", { place, keep: "mine" }),
        action(`Take the file's: ${short(valueText(place, file))}`, "resolve", { place, keep: "file" }),
      ];
      rows.push(banner("conflict", `Your edits and the file's disagree on ${place}.`, ...choices));
    }
    keepingFocus(list, () => list.replaceChildren(...rows));
  };
}
