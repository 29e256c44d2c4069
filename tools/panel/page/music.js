// The music's bar, beat and layers.
import { byId, changeDetector, html, nameNode, setAttribute, setText } from "./dom.js";
import { baseName, clamp, floorDb, toDb } from "./units.js";

/** @import { Mix } from "./mix.js" */

/** Gives the function that brings the music's line up to date. @param {Mix} mix */
export function musicLine(mix) {
  const node = byId("music");
  const differs = changeDetector();
  const place = html("b");
  const beats = html("span", { class: "beats", "aria-hidden": "true" });
  /** @type {HTMLElement[]} */
  let meters = [];
  return () => {
    const { music } = mix.state;
    setAttribute(node, "hidden", music ? null : "");
    if (!music) return;
    const { sound, beat, beatsPerBar = 0, bpm, layers = [] } = music;
    if (differs([sound, beatsPerBar, layers.map(({ name }) => name)])) {
      beats.replaceChildren(...Array.from({ length: Math.min(beatsPerBar, 16) }, () => html("i")));
      meters = layers.map(({ name }) =>
        html("span", { class: "layer", role: "meter", "aria-label": `${name} layer` }, name),
      );
      node.replaceChildren(
        html("div", {}, "♪", nameNode(baseName(sound)), beats, place),
        html("div", {}, ...meters),
      );
    }
    const count = Math.floor(Math.max(beat ?? 0, 0));
    setText(
      place,
      bpm ? `${Math.floor(count / beatsPerBar) + 1}.${(count % beatsPerBar) + 1} · ${bpm} bpm` : "",
    );
    [...beats.children].forEach((dot, i) => dot.classList.toggle("lit", i === count % beatsPerBar));
    layers.forEach(({ volume }, i) => {
      const share = (100 * clamp(1 - toDb(volume) / floorDb, 0, 1)).toFixed(0);
      setAttribute(meters[i], "aria-valuenow", share);
      meters[i].style.setProperty("--share", `${share}%`);
    });
  };
}
