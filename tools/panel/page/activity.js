// The voices alive, and what became of those that were not heard.
import { byId, changeDetector, html, nameNode, setAttribute, setText } from "./dom.js";
import { tables, unitSigns } from "./parameters.js";
import { baseName, clockText, dbText, wordsOf } from "./units.js";
import { windowed } from "./windowed.js";

/** @import { Mix } from "./mix.js" */
/** @import { Incident, Voice } from "./types.js" */

/** @param {Voice} voice */
function valuesText({ values }) {
  /** @param {unknown} value */
  const short = (value) => (typeof value === "number" ? Number(value.toFixed(2)) : value);
  const texts = tables.voice
    .filter(({ key }) => key in values)
    .map(({ key, unit }) =>
      values[key] === true
        ? wordsOf(key)
        : `${wordsOf(key)} ${[values[key]].flat().map(short).join(", ")} ${unitSigns[unit]}`,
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

/** @param {Incident} incident */
const kindOf = ({ kind, outcome }) => outcome ?? wordsOf(kind);

/** @param {Incident} first */
function incidentRow(first) {
  const [count, time, message] = [html("span", { class: "count" }), html("small"), html("p")];
  const tag = html("span", { class: `tag ${first.outcome ?? first.kind}` }, kindOf(first));
  const node = html("li", {}, tag, nameNode(baseName(first.sound ?? "")), count, time, message);
  /** @param {Incident} incident @param {number} rate */
  const show = (incident, rate) => {
    setText(count, incident.count > 1 ? `×${incident.count}` : "");
    const { sceneTime } = incident;
    setText(
      time,
      sceneTime === undefined ? clockText(incident.frame / rate) : `scene ${clockText(sceneTime)}`,
    );
    setText(message, incident.message);
  };
  return { node, show };
}

/** Gives the function that brings both lists up to date. @param {Mix} mix */
export function activity(mix) {
  const voices = windowed(
    byId("voices"),
    30,
    (/** @type {Voice} */ voice) => `${voice.id} ${voice.bus}`,
    voiceRow,
  );
  const list = byId("incidents");
  const kind = byId("incident-kind", HTMLSelectElement);
  const [kindsDiffer, orderDiffers] = [changeDetector(), changeDetector()];
  /** @type {Map<string, ReturnType<typeof incidentRow>>} */
  let rows = new Map();

  return () => {
    const { incidents, counts, rate } = mix.state;
    // Those that should be heard and are not come first.
    const lost = (/** @type {Voice} */ voice) => Number(voice.unheard === "crowdedOut" && !voice.values.loop);
    voices.show(mix.state.voices.toSorted((a, b) => lost(b) - lost(a)));
    const cut = counts.voices > mix.state.voices.length ? ` · ${mix.state.voices.length} listed` : "";
    setText(byId("voice-counts"), `${counts.mixed} mixed · ${counts.virtual} virtual${cut}`);
    setText(byId("incident-counts"), `${counts.stolen} stolen · ${counts.rejected} rejected`);

    const chosen = kind.value;
    const kinds = [...new Set(incidents.map(kindOf))].sort();
    if (kindsDiffer(kinds))
      kind.replaceChildren(
        new Option("all", ""),
        ...kinds.map((each) => new Option(each, each, false, each === chosen)),
      );
    const before = rows;
    rows = new Map();
    for (const incident of incidents.filter((each) => !chosen || kindOf(each) === chosen)) {
      const key = JSON.stringify([kindOf(incident), incident.sound, incident.reason ?? incident.message]);
      const row = before.get(key) ?? incidentRow(incident);
      rows.set(key, row);
      row.show(incident, rate);
    }
    if (orderDiffers([...rows.keys()]))
      list.replaceChildren(...Array.from(rows.values(), ({ node }) => node));
  };
}
