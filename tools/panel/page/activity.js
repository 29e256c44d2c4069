// The voices alive, and what became of those that were not heard.
import { byId, changeDetector, html, setText } from "./dom.js";
import { tables, unitSigns } from "./parameters.js";
import { baseName, dbText } from "./units.js";

/** @import { Incident, State, Voice } from "./types.js" */

const incidentsDiffer = changeDetector();

/** @param {Voice} voice */
function valuesText({ values }) {
  /** @param {unknown} value */
  const short = (value) => (typeof value === "number" ? Number(value.toFixed(2)) : value);
  const texts = tables.voice
    .filter(({ key }) => key in values)
    .map(({ key, label, unit }) =>
      values[key] === true
        ? label
        : `${label} ${[values[key]].flat().map(short).join(", ")} ${unitSigns[unit]}`,
    );
  return texts.map((text) => text.trim()).join(" · ");
}

/** Each voice has two rows, the second for its values. @param {Voice[]} voices */
function showVoices(voices) {
  const body = byId("voices", HTMLTableSectionElement);
  while (body.rows.length > 2 * voices.length) body.deleteRow(-1);
  voices.forEach((voice, i) => {
    const row = body.rows[2 * i] ?? body.insertRow();
    const state = voice.state !== "playing" ? voice.state : voice.virtual ? "virtual" : "mixed";
    row.className = state;
    row.title = voice.sound;
    [baseName(voice.sound) || "(unnamed)", voice.bus, dbText(voice.gain), state].forEach((text, column) =>
      setText(row.cells[column] ?? row.insertCell(), text),
    );
    const below = body.rows[2 * i + 1] ?? body.insertRow();
    setText(
      below.cells[0] ?? below.appendChild(html("td", { class: "values", colspan: 4 })),
      valuesText(voice),
    );
  });
}

/** @param {Incident} incident @param {number} rate */
function incidentRow({ frame, kind, message, sound, outcome }, rate) {
  const what = outcome ?? kind.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return html(
    "li",
    {},
    html("span", { class: `tag ${outcome ?? ""}` }, what),
    html("b", { title: sound ?? "" }, baseName(sound ?? "")),
    html("small", {}, `${(frame / rate).toFixed(2)} s`),
    html("p", {}, message),
  );
}

/** @param {State} state */
export function showActivity({ voices, incidents, counts, rate }) {
  showVoices(voices);
  const cut = counts.voices > voices.length ? ` · ${voices.length} listed` : "";
  setText(byId("voice-counts"), `${counts.mixed} mixed · ${counts.virtual} virtual${cut}`);
  setText(byId("incident-counts"), `${counts.stolen} stolen · ${counts.rejected} rejected`);
  if (!incidentsDiffer(incidents)) return;
  byId("incidents").replaceChildren(...incidents.map((incident) => incidentRow(incident, rate)));
}
