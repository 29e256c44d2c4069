// The listeners and the spatial voices, seen from above.
import { byId, setAttribute } from "./dom.js";
import { baseName, numberText } from "./units.js";

/** @import { Listener, State } from "./types.js" */

const mostLabels = 12;
let reach = 1;

/** @param {number[]} a @param {number[]} b */
const dot = (a, b) => a.reduce((sum, each, i) => sum + each * (b[i] ?? 0), 0);
/** @param {number[]} a @param {number[]} b */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @param {number[]} a */
const unit = (a) => a.map((each) => each / Math.hypot(...a));

/** @param {Listener} listener @param {boolean} leftHanded */
const rightOf = ({ forward, up }, leftHanded) => unit(leftHanded ? cross(up, forward) : cross(forward, up));

/**
 * Gives the function that turns an offset in the game into one to the listener's right and front. The view is
 * down the listener's `up`, so the ground keeps its shape while a camera tilts.
 * @param {Listener} listener @param {boolean} leftHanded
 */
function frameOf(listener, leftHanded) {
  const right = rightOf(listener, leftHanded);
  const front = unit(cross(listener.up, rightOf(listener, false)));
  return (/** @type {number[]} */ offset) => [dot(right, offset), dot(front, offset)];
}

/**
 * Where in the game a `relative` voice is.
 * @param {number[]} at @param {Listener} listener @param {boolean} leftHanded
 */
function besideListener([x, y, z = 0], listener, leftHanded) {
  const [right, ahead] = [rightOf(listener, leftHanded), unit(listener.forward)];
  const above = cross(rightOf(listener, false), ahead);
  return listener.position.map(
    (own, i) => own + x * right[i] + y * above[i] + (leftHanded ? z : -z) * ahead[i],
  );
}

/** The first listener is in the middle, and faces up. @param {State} state */
export function showMap({ listeners, voices, space }) {
  const canvas = byId("map", HTMLCanvasElement);
  const pen = canvas.hidden ? null : canvas.getContext("2d");
  if (!pen) return;
  if (listeners.length === 0) {
    setAttribute(canvas, "aria-label", "Map. There is no listener");
    return pen.reset();
  }
  const leftHanded = Boolean(space?.leftHanded);
  const turn = frameOf(listeners[0], leftHanded);
  const place = (/** @type {number[]} */ point) =>
    turn(listeners[0].position.map((own, i) => (point[i] ?? 0) - own));
  const spots = voices.flatMap((voice) => {
    const at = /** @type {number[] | undefined} */ (voice.values.position);
    if (!at) return [];
    const hearer = listeners.find(({ index }) => index === voice.values.listener) ?? listeners[0];
    return { voice, at: place(voice.values.relative ? besideListener(at, hearer, leftHanded) : at) };
  });
  const heads = listeners.map((listener) => ({
    at: place(listener.position),
    facing: turn(listener.forward),
  }));
  // The ring grows at once and shrinks late, so that the picture holds still.
  const heard = spots.filter(({ voice }) => voice.unheard !== "outOfEarshot");
  const farthest = Math.max(...[...heard, ...heads].map(({ at }) => Math.hypot(...at)), 1);
  if (farthest > reach || (heard.length > 0 && farthest < reach / 4)) {
    const step = 10 ** Math.floor(Math.log10(farthest));
    reach = Math.ceil(farthest / step) * step;
  }
  setAttribute(canvas, "aria-label", `Map. Listeners: ${listeners.length}. Spatial voices: ${spots.length}`);

  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(width / 2, height / 2);
  pen.font = "10px system-ui, sans-serif";
  const radius = Math.max(Math.min(width, height) / 2 - 6, 1);
  /** What is out of earshot may lie beyond the ring, and is then drawn on it. @param {number[]} at */
  const pixel = ([x, y]) => [x, -y].map((each) => (each * radius) / Math.max(reach, Math.hypot(x, y)));
  /** @param {number[]} at @param {number} size */
  const circle = ([x, y], size) => (pen.beginPath(), pen.arc(x, y, size, 0, 2 * Math.PI));

  pen.strokeStyle = "#323b49";
  pen.fillStyle = "#97a3b6";
  for (const share of [0.5, 1]) (circle([0, 0], radius * share), pen.stroke());
  pen.fillText(`Outer ring: ${numberText(reach, "")}`, 6 - width / 2, height / 2 - 6);
  spots.forEach(({ voice, at }, i) => {
    const [x, y] = pixel(at);
    pen.fillStyle = voice.virtual ? "#5b6678" : "#4fd1c5";
    circle([x, y], 2.5 + 3 * Math.sqrt(Math.min(voice.gain, 1)));
    pen.fill();
    pen.textAlign = x < 0 ? "right" : "left";
    if (i < mostLabels) pen.fillText(baseName(voice.sound), x + (x < 0 ? -8 : 8), y + 3);
  });
  pen.fillStyle = "#fff";
  pen.textAlign = "left";
  heads.forEach(({ at, facing }, i) => {
    const [x, y] = pixel(at);
    const angle = Math.atan2(-facing[1], facing[0]);
    pen.beginPath();
    for (const [side, size] of [
      [0, 8],
      [2.5, 6],
      [-2.5, 6],
    ])
      pen.lineTo(x + size * Math.cos(angle + side), y + size * Math.sin(angle + side));
    pen.fill();
    if (heads.length > 1) pen.fillText(`${listeners[i].index}`, x + 8, y + 10);
  });
}
