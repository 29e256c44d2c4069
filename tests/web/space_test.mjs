// Listeners, headphones, surround, sends and convolution.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { Project } from "./project.mjs";
import { assertNear, wav } from "./signals.mjs";

const project = new Project();
after(() => project.close());
afterEach(() => assert.deepEqual(project.faults.splice(0), []));

project.write(
  "half.wav",
  wav(48000, () => 0.5),
);
project.write(
  "tone.wav",
  wav(48000, (frame) => 0.25 * Math.sin((frame * Math.PI) / 6)),
);
project.write(
  "public/echo.wav",
  wav(1001, (frame) => (frame === 1000 ? 0.5 : 0)),
);
project.write(
  "public/cave.json",
  `{"buses": [{"name": "cave", "effects": [{"type": "convolution", "file": "echo.wav", "wet": 1, "normalize": false}]}]}`,
);
const { kit } = await project.openKit(await project.serve("plain"));

test("a voice is heard from its direction, with its cone and doppler, by the nearest listener", async () => {
  const { info, listener, levels } = await kit.evaluate(async ({ offline }) => {
    const { audio, renderAll } = await offline(4800, { space: { minDistance: 5 } });
    await audio.load("half.wav");
    audio.setListener({ index: 1, enabled: true, position: [500, 0, 0], forward: [0, 0, -1] }, 0);
    const voice = audio.play("half.wav", { position: [510, 0, 0], direction: [1, 0, 0] });
    voice.setCone({ inner: 30, outer: 60, outerGain: 0.5 }, 0);
    voice.setVelocity([-34.3, 0, 0], 0);
    voice.setSends([{ to: "ui", gain: 2 }], 0);
    const channels = await renderAll();
    const [{ listener: index, azimuth, coneGain, doppler, sends }] = await audio.voices();
    return {
      info: { index, azimuth, coneGain, doppler, sends },
      listener: audio.listener(1),
      levels: channels.map((it) => it[4000]),
    };
  });
  assertNear([info.index, info.azimuth, info.coneGain, info.doppler].map(Number), [1, 90, 0.5, 1 / 0.9]);
  assert.deepEqual(info.sends, [{ to: "ui", gain: 2 }]);
  assert.deepEqual([listener.enabled, listener.forward, listener.focus], [true, { x: 0, y: 0, z: -1 }, null]);
  // Half by distance, half by the cone, and three times with the send. Resampling 16 bits is good to 80 dB.
  assertNear(levels, [0, 0.375], 0.375e-4);
});

test("surround has its own channels where the context has them, and is folded down elsewhere", async () => {
  const heard = await kit.evaluate(async ({ offline }) => {
    const results = [];
    for (const [speakers, channels] of /** @type {const} */ ([
      ["automatic", 6],
      ["5.1", 2],
    ])) {
      const { audio, renderAll } = await offline(4800, { speakers }, channels);
      await audio.load("half.wav");
      audio.play("half.wav", { position: [0, 10] });
      audio.play("half.wav", { position: [9.396926, -3.420201], volume: 0.5 });
      results.push({ layout: audio.speakers(), levels: (await renderAll()).map((it) => it[4000]) });
    }
    return results;
  });
  assert.deepEqual(
    heard.map(({ layout }) => layout),
    ["5.1", "5.1"],
  );
  assertNear(heard[0].levels, [0, 0, 0.5, 0, 0, 0.25]);
  assertNear(heard[1].levels, [0.5 * Math.SQRT1_2, 0.75 * Math.SQRT1_2]);
});

test("after a switch to headphones, the far ear hears what stereo gives it none of", async () => {
  const { layouts, peaks } = await kit.evaluate(async ({ offline }) => {
    const { audio, renderAll } = await offline(24000, { space: { panning: "direction" } });
    await audio.load("tone.wav");
    const before = audio.speakers();
    audio.play("tone.wav", { position: [10, 0] });
    audio.at(9600, () => void audio.setSpeakers("headphones"));
    const [left, right] = await renderAll();
    await audio.voices();
    const parts = [left.subarray(4800, 9600), left.subarray(19200), right.subarray(19200)];
    return { layouts: [before, audio.speakers()], peaks: parts.map((part) => Math.max(...part)) };
  });
  assert.deepEqual(layouts, ["stereo", "headphones"]);
  assert.ok(peaks[0] < 1e-6 && peaks[1] > 0.003 && peaks[2] > 2 * peaks[1], String(peaks));
});

for (const fromFile of [false, true]) {
  test(`a response ${fromFile ? "in a mix file" : "in an edit"} is fetched first, and later calls keep their order`, async () => {
    const { levels, cause } = await kit.evaluate(async ({ offline, refusal }, inFile) => {
      const { audio, render } = await offline(4800, inFile ? { mix: "public/cave.json" } : {});
      await audio.load("half.wav");
      const effect = /** @type {const} */ ({
        type: "convolution",
        file: "public/echo.wav",
        wet: 1,
        normalize: false,
      });
      const refused = refusal(audio.bus("ui").setEffects([{ ...effect, file: "none.wav" }]));
      if (!inFile) void audio.apply({ buses: [{ name: "cave", effects: [effect] }] }, 0);
      audio.play("half.wav", { bus: "cave", pan: -1, start: 2000 });
      const left = await render();
      return { levels: [left[2999], left[3000], left[4000]], cause: await refused };
    }, fromFile);
    assertNear(levels, [0, 0.25, 0.25]);
    assert.match(cause, /none\.wav: cannot fetch it: the server answered 404/);
  });
}

test("an emitter goes back to the space's defaults", async () => {
  const seen = await kit.evaluate(async ({ offline }) => {
    const { audio, render } = await offline(4800, { space: { minDistance: 5, doppler: 3 } });
    await audio.load("half.wav");
    const emitter = audio.emitter();
    const settings = { sound: "half.wav", playOnAwake: true, position: [20, 0], velocity: [-34.3 / 3, 0] };
    emitter.set({ ...settings, minDistance: 50, radius: 4, doppler: 0, sends: [{ to: "ui" }] });
    emitter.set(settings);
    await render();
    const [{ distanceGain, doppler, sends }] = await audio.voices();
    return [distanceGain, doppler, sends.length];
  });
  assertNear(seen, [0.25, 1 / 0.9, 0]);
});
