// Asks the engine for its state, over and over, and hands that to the parts of the page.
import { showActivity } from "./activity.js";
import { call, reasonOf } from "./api.js";
import { stripRow } from "./strips.js";
import { byId, setText } from "./dom.js";
import { editor } from "./editor.js";
import { Mix } from "./mix.js";
import { loadTables } from "./parameters.js";
import { spectrum } from "./plot.js";
import { soundList } from "./sounds.js";
import { showLink, toolbar } from "./toolbar.js";

/** @import { Sound, State } from "./types.js" */

const mix = new Mix();
const showStrips = stripRow(mix);
const showEditor = editor(mix);
const showToolbar = toolbar(mix);
const sounds = soundList();
const master = spectrum();
byId("spectrum").append(master.node);

mix.changed = () => {
  showStrips();
  showEditor();
};

/**
 * Rests while the page is hidden, since no animation frame comes then.
 * @param {string} route @param {number} periodMs
 * @param {(answer: any, asked: number) => void} show @param {(error: unknown) => void} fail
 */
async function poll(route, periodMs, show, fail) {
  for (;;) {
    const asked = performance.now();
    const answer = await loadTables()
      .then(() => call(route))
      .catch(fail);
    if (answer) show(answer, asked);
    await new Promise((resume) => setTimeout(resume, answer ? asked + periodMs - performance.now() : 1000));
    await new Promise(requestAnimationFrame);
  }
}

/** @param {State} state @param {number} asked */
function showState(state, asked) {
  mix.rate = state.rate;
  mix.receive(state.buses, asked);
  mix.changed();
  showToolbar(state);
  showActivity(state);
  sounds.show(state.auditions);
  master.show(state.spectrum, state.rate);
  setText(byId("load"), `${(state.device.load * 100).toFixed(1)} %`);
  setText(byId("xruns"), `${state.device.xruns}`);
  byId("xruns").classList.toggle("fault", state.device.xruns > 0);
}

poll("state", 33, showState, (error) => showLink("lost", reasonOf(error)));
// The other poll reports a lost link.
poll(
  "sounds",
  2000,
  (/** @type {{sounds: Sound[]}} */ answer) => sounds.list(answer.sounds),
  () => {},
);
