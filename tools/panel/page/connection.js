// Asks the panel for its state over and over, and locks the page while that goes unanswered.
import { call, Refusal } from "./api.js";
import { typing } from "./controls.js";
import { byId, setText } from "./dom.js";
import { tell } from "./notice.js";
import { loadTables } from "./parameters.js";

/** @import { Mix } from "./mix.js" */

const patienceMs = 2000;
const retryMs = 500;

/** @param {unknown} error Undefined for a request that is still waiting. */
function advice(error) {
  if (error instanceof Refusal && error.status === 403)
    return "The panel has been started again, at a new address. Open the one that it printed.";
  if (error instanceof Refusal && error.status !== 503) return `The panel cannot answer: ${error.message}.`;
  if (error === undefined || error instanceof Refusal)
    return "The command or the game is suspended, or is not calling update(). Let it run, and this page carries on by itself.";
  return "The command or the game has ended. Start it again, and open the address that it prints. Edits that were not saved are offered there.";
}

/** @param {boolean} lost */
function lock(lost) {
  document.body.dataset.link = lost ? "lost" : "good";
  byId("cut-off").hidden = !lost;
  for (const node of document.querySelectorAll("body > :is(header, ul, main)"))
    node.toggleAttribute("inert", lost);
}

/** @param {Mix} mix @param {unknown} [error] */
function cutOff(mix, error) {
  typing?.cancel();
  mix.abandon();
  lock(true);
  if (mix.state) mix.changed();
  setText(byId("link"), "Cut off");
  setText(byId("saved"), "");
  setText(byId("advice"), `${advice(error)}${mix.lostEdit ? " Your last edit may not have arrived." : ""}`);
}

/** @param {Mix} mix */
function carryOn(mix) {
  if (document.body.dataset.link === "lost") lock(false);
  if (mix.lostEdit) tell("your last edit may not have arrived. The controls show what is in force");
  mix.lostEdit = false;
}

/** @param {number} ms */
const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));

/**
 * Rests while the page is hidden, since no animation frame comes then.
 * @param {Mix} mix @param {number} periodMs @param {(state: any) => Promise<void>} show
 */
export async function pollState(mix, periodMs, show) {
  for (;;) {
    const asked = performance.now();
    const timer = setTimeout(() => cutOff(mix), patienceMs);
    try {
      await loadTables();
      const state = await call("state");
      clearTimeout(timer);
      carryOn(mix);
      await show(state);
    } catch (error) {
      clearTimeout(timer);
      cutOff(mix, error);
      await sleep(retryMs);
    }
    await sleep(asked + periodMs - performance.now());
    await new Promise(requestAnimationFrame);
  }
}

/** @param {string} route @param {number} periodMs @param {(answer: any) => void} show */
export async function poll(route, periodMs, show) {
  for (;;) {
    // pollState() reports a lost link.
    await call(route).then(show, () => {});
    await sleep(periodMs);
    await new Promise(requestAnimationFrame);
  }
}
