// The voices alive, and what became of those that were not heard.
import { byId, changeDetector, html, setText } from "./dom.js";
import { baseName, dbText } from "./units.js";

/** @import { Incident, State, Voice } from "./types.js" */

const incidentsDiffer = changeDetector();

/** @param {Voice[]} voices */
function showVoices(voices) {
  const body = byId("voices", HTMLTableSectionElement);
  while (body.rows.length > voices.length) body.deleteRow(-1);
  voices.forEach((voice, i) => {
    const row = body.rows[i] ?? body.insertRow();
    const state = voice.state !== "playing" ? voice.state : voice.virtual ? "virtual" : "mixed";
    row.className = state;
    row.title = voice.sound;
    [baseName(voice.sound) || "(unnamed)", voice.bus, dbText(voice.gain), state].forEach((text, column) =>
      setText(row.cells[column] ?? row.insertCell(), text),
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
