// The packed package in a new project, heard in real time. With MIXTIDE_SHORT, only the demo's first seconds are.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { Project, unpacked } from "./project.mjs";
import { scene, skip, writeScene } from "./real_scene.mjs";
import { differenceDb, native, readWav, rmsDb, root } from "./signals.mjs";

const project = new Project();
after(() => project.close());

const demo = JSON.parse(
  readFileSync(join(project.folder, "public/demo/demo.json"), "utf8").replace(/^\s*\/\/.*/gm, ""),
);
const demoSeconds = process.env.MIXTIDE_SHORT ? 8 : 21;

/** The native render, from its first sound. @param {string} file */
function rendered(file) {
  native(project.folder, "render", file, "-o", "native.wav");
  return fromOnset(readWav(join(project.folder, "native.wav")));
}

/** @param {Float32Array} samples */
function fromOnset(samples) {
  return samples.subarray(samples.findIndex((sample) => Math.abs(sample) > 1e-3) & ~1);
}

/**
 * Plays events and gives the recording. Meanwhile the page is hidden, and busy again and again, once for longer
 * than a stream holds.
 * @param {Awaited<ReturnType<Project["openKit"]>>} opened @param {string} folder @param {string} mix
 * @param {Parameters<typeof import("./page.mjs").perform>[1]} events @param {number} seconds
 */
async function hear({ page, kit }, folder, mix, events, seconds) {
  await kit.evaluate(
    async ({ open, packed, perform, record, sleep }, given) => {
      /** @type {string[]} */
      const warnings = [];
      const context = new AudioContext({ sampleRate: 48000 });
      const audio = await open({
        context,
        root: given.folder,
        mix: given.mix,
        log: (text) => warnings.push(text),
      });
      const { done } = await record(audio, 48000 * (given.seconds + 0.25));
      await perform(audio, given.events, 2);
      const listen = async () => {
        await sleep(2500);
        for (const busyMs of [200, 200, 2000, 200]) {
          for (const end = performance.now() + busyMs; performance.now() < end;);
          await sleep(100);
        }
        const { samples } = await done;
        return { samples: packed(samples), warnings, isolated: crossOriginIsolated, hidden };
      };
      let hidden = false;
      document.onvisibilitychange = () => (hidden ||= document.hidden);
      Reflect.set(globalThis, "recording", listen());
    },
    { folder, mix, events, seconds },
  );
  const shown = await project.hide(page, seconds + 2);
  /** @type {{samples: string, warnings: string[], isolated: boolean, hidden: boolean}} */
  const recording = await shown.evaluate(() => Reflect.get(globalThis, "recording"));
  await shown.close();
  assert.ok(recording.hidden);
  assert.deepEqual(project.faults, []);
  return { ...recording, samples: fromOnset(unpacked(recording.samples)).subarray(0, 96000 * seconds) };
}

test("it is at most 450 KB gzipped", (t) => {
  const folder = join(project.folder, "node_modules/mixtide/src");
  const sizes = readdirSync(folder).map((name) => gzipSync(readFileSync(join(folder, name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes, of which ${Math.max(...sizes)} are the module`);
  assert.ok(total <= 450000);
});

test("the scene of real files has every effect", () => {
  const schema = readFileSync(join(root, "io/web/src/schema.js"), "utf8");
  const known = [...schema.matchAll(/\{"(\w+)"\} type/g)].map((found) => found[1]);
  const used = scene.buses?.flatMap((bus) => bus.effects ?? []).map((effect) => effect.type);
  assert.deepEqual(new Set(used), new Set(known));
});

test("its types take a game's code, and refuse slips", () => {
  project.write(
    "game.ts",
    `import { open, type Voice } from "mixtide";
    const audio = await open({ mix: "mix.json", audibleVoices: 64 });
    const shot: Voice = audio.play("shot.wav", { gainDb: 3, position: { x: 1, y: 2 } });
    const set: boolean = shot.setPitch(1.2, 0.2) && shot.setLowpass(null);
    await audio.bus("sfx").setEffects([{ type: "reverb", preDelay: 0.1 }]);
    // @ts-expect-error
    audio.play("shot.wav", { volme: 1 });
    // @ts-expect-error
    shot.setVolume("loud");
    // @ts-expect-error
    audio.bus("sfx").setEffects([{ type: "gain", wet: 1 }]);`,
  );
  const words = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "game.ts"];
  execFileSync(join(root, "io/web/node_modules/.bin/tsc"), words, { cwd: project.folder, stdio: "inherit" });
});

for (const [kind, isolated] of /** @type {const} */ ([
  ["dev", false],
  ["built", true],
])) {
  test(`through Vite (${kind}), ${isolated ? "with" : "without"} isolation, the demo ducks and has no gap`, async (t) => {
    const opened = await project.openKit(await project.serve(kind, isolated));
    const heard = await hear(opened, "demo", "demo.json", demo.events, demoSeconds);
    assert.equal(heard.isolated, isolated);
    assert.deepEqual(heard.warnings, []);
    const difference = differenceDb(
      rendered("public/demo/demo.json").subarray(0, 96000 * demoSeconds),
      heard.samples,
    );

    // With the music turned off, what is left of the recording is the music.
    /** @type {(music: object) => Float32Array} */
    const variant = (music) => {
      const buses = demo.buses.map((/** @type {{name: string}} */ bus) =>
        bus.name === "music" ? { ...bus, ...music } : bus,
      );
      project.write("public/demo/variant.json", JSON.stringify({ ...demo, buses, expect: [] }));
      native(project.folder, "render", "public/demo/variant.json", "-o", "native.wav");
      return readWav(join(project.folder, "native.wav"));
    };
    const [whole, rest, unducked] = [{}, { volume: 0 }, { duck: null }].map(variant);
    const onset = whole.length - fromOnset(whole).length;
    const [from, to] = [6 * 96000, 7.25 * 96000];
    const musicDb = (/** @type {Float32Array} */ mix) => rmsDb(mix.map((x, i) => x - rest[from + i]));
    const duckDb =
      musicDb(heard.samples.subarray(from - onset, to - onset)) - musicDb(unducked.subarray(from, to));
    t.diagnostic(
      `largest difference from the native render: ${difference.toFixed(1)} dBFS; duck: ${duckDb.toFixed(2)} dB`,
    );
    assert.ok(difference < -90);
    assert.ok(Math.abs(duckDb - 20 * Math.log10(0.3)) < 1);
  });
}

test("from a plain script, real files sound as they do natively", { skip }, async (t) => {
  writeScene(join(project.folder, "Сцена ü"));
  const heard = await hear(
    await project.openKit(await project.serve("plain")),
    "Сцена ü",
    "場面.json",
    scene.events,
    4,
  );
  const difference = differenceDb(rendered("Сцена ü/場面.json").subarray(0, 96000 * 4), heard.samples);
  t.diagnostic(`largest difference from the native render: ${difference.toFixed(1)} dBFS`);
  assert.ok(difference < -90);
});

test("the example waits for a gesture, then plays and ducks", async () => {
  const page = await project.open(await project.serve("built"));
  await page.setViewportSize({ width: 960, height: 700 });
  // Playwright's own look-ups count as gestures, so the page is asked directly.
  const session = await page.context().newCDPSession(page);
  const expression = `new Promise((resolve) => setInterval(() => {
    const text = document.querySelector("#status").textContent;
    if (text !== "Loading…") resolve(text);
  }, 50))`;
  const { result } = await session.send("Runtime.evaluate", { expression, awaitPromise: true });
  assert.equal(result.value, "Press anything to start");
  await page.click("#music");
  await page.getByText("1 voice").waitFor();
  await page.getByLabel("sfx").fill("0.5");
  await page.getByText("−6.0 dB").waitFor();
  await page.click("#speak");
  await page.locator("#duck-db", { hasText: "−10.5 dB" }).waitFor();
  for (const pad of ["#craft", "#step", "#bells button"]) await page.click(pad);
  await page.screenshot({ path: join(root, "build/web/example.png") });
  for (const pad of ["#menu", "#ducking", "#music"]) await page.click(pad);
  await page.getByText("0 voices").waitFor();
  assert.deepEqual(project.faults, []);
});
