// How fast the page runs on a large mix, and what that costs the game. Usage: node benchmark.mjs PANEL_BUSY_GAME
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { closeBrowser, Harness } from "../harness.mjs";

const seconds = 5;
const leastFramesASecond = 30;
const mostUpdateMs = 0.5;

const harness = new Harness();
const buses = Array.from({ length: 45 }, (_, i) => ({
  name: `bus${i}`,
  parent: i < 5 ? "sfx" : `bus${i % 5}`,
  effects: [{ type: "filter", frequency: 2000 + 100 * i }],
}));
const sounds = Array.from({ length: 1000 }, (_, i) => {
  harness.writeTone(`${i}.wav`, 100 + 10 * i, 0.1);
  return [`sound${i}`, { files: `${i}.wav`, bus: `bus${i % 45}`, volume: 0.1 }];
});
harness.write("mix.json", JSON.stringify({ buses, sounds: Object.fromEntries(sounds) }));
const lines = await harness.launch(resolve(process.argv[2]), []);

/** @returns {Promise<number[]>} */
async function updateTimes(order = "") {
  harness.tell(`${order}\n`);
  return JSON.parse((await lines.next()).value).sort(
    (/** @type {number} */ a, /** @type {number} */ b) => a - b,
  );
}

/** Runs in the page. @param {number} ms */
async function countFrames(ms) {
  let [frames, states] = [0, 0];
  const observer = new PerformanceObserver(
    (list) => (states += list.getEntries().filter(({ name }) => name.includes("/state?")).length),
  );
  observer.observe({ type: "resource" });
  for (const end = performance.now() + ms; performance.now() < end; ++frames)
    await new Promise(globalThis.requestAnimationFrame);
  observer.disconnect();
  return [frames, states];
}

/** @param {string} name @param {(step: number) => Promise<unknown>} act */
async function measure(name, act = () => sleep(100)) {
  await updateTimes();
  const counting =
    harness.page?.isClosed() === false ? harness.page.evaluate(countFrames, 1000 * seconds) : undefined;
  for (let step = 0, end = Date.now() + 1000 * seconds; Date.now() < end; ++step) await act(step);
  const times = await updateTimes();
  const [frames, states] = ((await counting) ?? [NaN, NaN]).map((count) => count / seconds);
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  const [p99, most] = [times[Math.floor(0.99 * times.length)], times[times.length - 1]];
  const page = frames >= 0 ? `${frames.toFixed(0)} frames and ${states.toFixed(0)} states a second; ` : "";
  console.log(
    `${name}: ${page}update() ${mean.toFixed(3)} ms mean, ${p99.toFixed(3)} at the 99th percentile, ${most.toFixed(3)} at most`,
  );
  if (frames < leastFramesASecond || mean > mostUpdateMs) process.exitCode = 1;
}

try {
  await sleep(2000);
  await measure("no page");
  const page = await harness.visit({ width: 1920, height: 1080 });
  await harness.shows("#voice-counts", /256 mixed/);
  await measure("watching");
  const box = await harness.control("bus0 volume").boundingBox();
  if (!box) throw new Error("there is no fader to drag");
  await page.mouse.move(box.x + box.width / 2, box.y + 12);
  await page.mouse.down();
  await measure("dragging", (step) => page.mouse.move(box.x + box.width / 2, box.y + 12 + 5 * (step % 30)));
  await page.mouse.up();
  await page.hover("#sounds");
  await measure("scrolling", () => page.mouse.wheel(0, 100).then(() => sleep(50)));
  await page.close();
  await updateTimes("close");
  await measure("no panel");
} finally {
  await harness.close();
  await closeBrowser();
}
