// The voices alive, and why some are not heard.
import { byId, html, nameNode, setAttribute, setText } from "./dom.js";
import { tables, unitSigns } from "./parameters.js";
import { baseName, dbText, wordsOf } from "./units.js";
import { windowed } from "./windowed.js";

/** @import { Mix } from "./mix.js" */
/** @import { Voice } from "./types.js" */

/** @param {Voice} voice */
function valuesText({ values }) {
  /** @type {(value: any) => unknown} */
  const short = (value) => {
    if (typeof value === "object") return Object.values(value).map(short).join(", ");
    return typeof value === "number" ? Number(value.toFixed(2)) : value;
  };
  const texts = tables.voice
    .filter(({ key }) => key in values)
    .map(({ key, unit }) =>
      values[key] === true ? wordsOf(key) : `${wordsOf(key)} ${short(values[key])} ${unitSigns[unit]}`,
    );
  return texts.map((text) => text.trim()).join(" · ");
}

/** @param {Voice} first */
function voiceRow(first) {
  const [gain, state, values] = [
    html("span", { title: "Gain before the bus, in dB" }),
    html("span"),
    html("small"),
  ];
  const node = html(
    "li",
    {},
    nameNode(baseName(first.sound) || "(unnamed)"),
    nameNode(first.bus),
    gain,
    state,
    values,
  );
  /** @param {Voice} voice */
  const show = (voice) => {
    const word = voice.state !== "playing" ? voice.state : voice.virtual ? "virtual" : "mixed";
    setAttribute(node, "class", voice.unheard === "crowdedOut" ? "crowded" : word);
    setText(gain, dbText(voice.gain));
    setText(state, voice.unheard ? wordsOf(voice.unheard) : word);
    setText(values, valuesText(voice));
  };
  return { node, show };
}

/** Gives the function that brings the list up to date. @param {Mix} mix */
export function voiceList(mix) {
  const voices = windowed(
    byId("voices"),
    30,
    (/** @type {Voice} */ voice) => `${voice.id} ${voice.bus}`,
    voiceRow,
  );
  return () => {
    const { counts } = mix.state;
    // Those that should be heard and are not come first.
    const lost = (/** @type {Voice} */ voice) => Number(voice.unheard === "crowdedOut" && !voice.values.loop);
    voices.show(mix.state.voices.toSorted((a, b) => lost(b) - lost(a)));
    const cut = counts.voices > mix.state.voices.length ? ` · ${mix.state.voices.length} listed` : "";
    setText(byId("voice-counts"), `${counts.mixed} mixed · ${counts.virtual} virtual${cut}`);
  };
}
