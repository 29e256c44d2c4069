// Tells which edits belong to one drag, or to one run of key presses on a slider, and so to one step of undo.

const keyPauseMs = 700;
const tab = Math.random().toString(36).slice(2);
let count = 0;
let lastKey = { target: /** @type {EventTarget | null} */ (null), at: 0 };
let dragging = false;

/** @type {EventTarget | null} What the pointer is pressed on. */
export let pressed = null;

/** @param {Event} event */
function press(event) {
  pressed = event.target;
  lastKey.target = null;
  ++count;
}
/** @param {Event} event */
function pressKey({ target, timeStamp }) {
  if (!pressed && (target !== lastKey.target || timeStamp - lastKey.at > keyPauseMs)) ++count;
  lastKey = { target, at: timeStamp };
}
addEventListener("pointerdown", press, true);
addEventListener("keydown", pressKey, true);
for (const release of ["pointerup", "pointercancel"]) addEventListener(release, () => (pressed = null), true);

/** Makes the edits of `act` part of the drag that is going on. @param {() => void} act */
export function asDrag(act) {
  dragging = true;
  act();
  dragging = false;
}

/** For an edit that is being made now; empty if it stands alone. */
export const gesture = () => (dragging ? `${tab} ${count}` : "");
