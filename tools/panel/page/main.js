// Hands the document and the engine's state to the parts of the page.
import { banners } from "./banners.js";
import { poll, pollState } from "./connection.js";
import { byId, letterOf, setText } from "./dom.js";
import { editor, focusEditor } from "./editor.js";
import { stateList } from "./game_state.js";
import { incidentList } from "./incidents.js";
import { showMap } from "./map.js";
import { Mix } from "./mix.js";
import { musicLine } from "./music.js";
import { tables } from "./parameters.js";
import { spectrum } from "./plot.js";
import { soundList } from "./sounds.js";
import { stripRow } from "./strips.js";
import { toolbar } from "./toolbar.js";
import { voiceList } from "./voices.js";

/** @import { State } from "./types.js" */

/** Figures are redrawn no faster than they can be read. */
const figuresMs = 120;

const mix = new Mix();
const strips = stripRow(mix);
const sounds = soundList(mix);
const master = spectrum();
const showVoices = voiceList(mix);
const showIncidents = incidentList(mix);
const parts = [
  strips.show,
  editor(mix),
  toolbar(mix),
  banners(mix),
  sounds.show,
  stateList(mix),
  musicLine(mix),
];
byId("spectrum").append(master.node);

mix.changed = () => {
  for (const show of parts) {
    // A fault in one part must not stop the others, nor pass for a lost link.
    try {
      show();
    } catch (error) {
      reportError(error);
    }
  }
};
mix.reveal = () => (strips.reveal(), sounds.reveal());

for (const tab of document.querySelectorAll("[role=tab]")) {
  tab.addEventListener("click", () => {
    for (const other of tab.parentElement?.children ?? []) {
      other.ariaSelected = String(other === tab);
      for (const id of other.getAttribute("aria-controls")?.split(" ") ?? []) byId(id).hidden = other !== tab;
    }
  });
}

// From a strip or a row to its editor.
addEventListener("keydown", (event) => {
  const { target } = event;
  if (
    letterOf(event) !== "e" ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    !(target instanceof Element)
  )
    return;
  const opener = target.closest(".strip, li")?.querySelector("[data-selects]");
  if (!(opener instanceof HTMLElement)) return;
  event.preventDefault();
  opener.click();
  focusEditor();
});

let figuresAt = 0;

/** @param {State} state */
async function showState(state) {
  const first = !mix.state;
  tables.rate = state.rate;
  await mix.receive(state);
  if (first) poll("sounds", 2000, (answer) => sounds.receive(answer.sounds));
  const figures = performance.now() - figuresAt >= figuresMs;
  strips.showMeters(figures);
  master.show(state.spectrum, state.rate);
  showMap(state);
  if (!figures) return;
  figuresAt = performance.now();
  showVoices();
  showIncidents();
  setText(byId("load"), `${(state.device.load * 100).toFixed(1)} %`);
  setText(byId("xruns"), `${state.device.xruns}`);
  byId("xruns").classList.toggle("fault", state.device.xruns > 0);
}

pollState(mix, 20, showState);
