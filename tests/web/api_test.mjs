// The package's calls, one behaviour at a time.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { Project } from "./project.mjs";
import { assertNear, native, wav } from "./signals.mjs";

const project = new Project();
after(() => project.close());
afterEach(() => assert.deepEqual(project.faults.splice(0), []));

project.write(
  "half.wav",
  wav(4800, () => 0.5),
);
project.write(
  "ramp.wav",
  wav(3000, (frame) => frame / 4096, [1000, 1999]),
);
project.write(
  "long.wav",
  wav(12_000_000, () => 0.25),
);
project.write("text.wav", "not a sound");
project.write(
  "public/base.json",
  `{"voices": 7, "sounds": {"tick": {"files": "../half.wav", "volume": 0.5}}}`,
);
project.write("mix.json", `\ufeff// A comment.\r\n{"mix": "public/base.json", "buses": [{"name": "cave"}]}`);
project.write("slip.json", `{"buses": [{"name": "sfx", "volme": 1}]}`);
const { kit } = await project.openKit(await project.serve("plain"));

test("a play that cannot be heard fails with its cause, and does not stand in the way of a later one", async () => {
  const ends = await kit.evaluate(async ({ open, ending }) => {
    const audio = await open({ memoryBytes: 2 ** 25, voices: 64, log: () => {} });
    const voices = [
      audio.play("missing.wav"),
      audio.playMusic("missing.ogg"),
      audio.play("cut.wav"),
      audio.play("text.wav"),
      audio.play("index.html"),
      audio.play("long.wav"),
      audio.play("half.wav", { bus: "nowhere" }),
      audio.play("half.wav", { lowpass: NaN }),
      audio.play("half.wav", /** @type {object} */ ({ volme: 1 })),
      audio.play("half.wav"),
    ];
    const events = await Promise.all(voices.map((voice) => ending(audio, voice)));
    await audio.close();
    return events.map((event) => `${event.outcome} ${event.reason} ${event.message}`);
  });
  [
    /^failed unreadable .*missing\.wav: cannot fetch it: the server answered 404/,
    /^failed unreadable .*missing\.ogg: cannot fetch it: the server answered 404/,
    /^failed unreadable .*cut\.wav: cannot fetch it: Failed to fetch/,
    /^failed unreadable .*text\.wav: this is text, not audio/,
    /^failed unreadable .*index\.html: cannot fetch it: the server sent a web page/,
    /^failed unreadable .*long\.wav: there is not enough memory/,
    /^failed unknownBus there is no bus 'nowhere'/,
    /^failed invalidOption .*lowpass/,
    /^failed invalidOption .*did you mean "volume"/,
    /^finished endOfSound/,
  ].forEach((pattern, index) => assert.match(ends[index], pattern));

  project.write(
    "missing.wav",
    wav(480, () => 0.5),
  );
  const again = await kit.evaluate(async ({ open, ending }) => {
    const audio = await open({ log: () => {} });
    const failed = await ending(audio, audio.play("late.wav"));
    await audio.loadFromMemory("late.wav", await (await fetch("missing.wav")).arrayBuffer());
    const played = await ending(audio, audio.play("late.wav"));
    await audio.close();
    return [failed.outcome, played.outcome];
  });
  assert.deepEqual(again, ["failed", "finished"]);
});

for (const stream of [false, true]) {
  test(`a ${stream ? "stream" : "clip"} loops on its file's own points`, async () => {
    const heard = await kit.evaluate(
      async ({ offline, sleep }, options) => {
        const { audio, render } = await offline(9600);
        audio.play("ramp.wav", options);
        while ((await audio.voices())[0].state === "loading") await sleep(10);
        await audio.load("half.wav");
        const left = await render();
        return [left[500], left[1999], left[2000], left[7250]];
      },
      { stream, loop: true, pan: -1 },
    );
    assertNear(
      heard,
      [500, 1999, 1000, 1250].map((frame) => frame / 4096),
    );
  });
}

test("a compressed clip starts at once, and its voices go on past what it holds decoded", async () => {
  project.write(
    "tone.wav",
    wav(96000, (frame) => 0.5 * Math.sin(frame / 10)),
  );
  native(project.folder, "convert", "tone.wav", "-o", "tone.ogg");
  const { clip, error } = await kit.evaluate(async ({ offline, sleep }) => {
    const { audio, render } = await offline(16000);
    const loaded = await audio.load("tone.ogg", "compressed");
    audio.play("tone.ogg", { pan: -1, volume: 0.5 });
    audio.play("tone.ogg", { pan: -1, volume: 0.5, compressed: true });
    // An offline context would outrun the worker.
    await sleep(1000);
    const left = await render();
    return {
      clip: loaded,
      error: Math.max(...left.map((x, frame) => Math.abs(x - 0.5 * Math.sin(frame / 10)))),
    };
  });
  assert.ok(clip.compressed && clip.frames === 96000 && clip.bytes < 64000, JSON.stringify(clip));
  assert.ok(error < 0.05, `${error}`);
});

test("dated calls land on their frames, and those cancelled or thrown out are not heard", async () => {
  const result = await kit.evaluate(async ({ offline, ending }) => {
    const { audio, render } = await offline(24000, { mix: "mix.json" });
    await audio.preload("tick").wait();
    audio.play("tick", { pan: -1, start: 1001 });
    audio.at(7001, () => audio.together(() => audio.play("half.wav", { pan: -1 })));
    const cancelled = await audio.at(14000, () => audio.play("half.wav")).cancel();
    /** @type {ReturnType<typeof ending>[]} */
    const ends = [];
    let thrown;
    try {
      audio.together(() => {
        ends.push(ending(audio, audio.play("half.wav")));
        throw new Error("a slip");
      });
    } catch {
      thrown = (await ends[0]).outcome;
    }
    const left = await render();
    const levels = [500, 1000, 1001, 7000, 7001, 15000].map((frame) => left[frame]);
    return { levels, facts: [cancelled, thrown, audio.options().voices, audio.buses().at(-1)?.name] };
  });
  assertNear(result.levels, [0, 0, 0.25, 0, 0.5, 0]);
  assert.deepEqual(result.facts, [true, "stopped", 7, "cave"]);
});

test("getters give what was set, at once and after the engine has reported", async () => {
  const readings = await kit.evaluate(async ({ open, ending }) => {
    const audio = await open();
    const voice = audio.playMusic("half.wav", { pan: 0.25 });
    const bus = audio.bus("sfx");
    const read = () => [
      voice.volume(),
      voice.pan(),
      voice.pitch(),
      voice.looping(),
      voice.state(),
      audio.music() === voice,
      bus.volume(),
    ];
    voice.setVolume(7);
    voice.setPitch(0.5);
    voice.pause();
    void bus.setVolume(0.75);
    const before = read();
    await audio.voices();
    const reported = read();
    audio.stopAll();
    await ending(audio, voice);
    const ended = [...read(), voice.setVolume(1)];
    await audio.close();
    return [before, reported, ended];
  });
  const set = [1, 0.25, 0.5, true, "paused", true, 0.75];
  assert.deepEqual(readings, [set, set, [0, 0, 0, false, "ended", false, 0.75, false]]);
});

test("a bad edit or mix is refused with its cause, and changes nothing", async () => {
  const { causes, same } = await kit.evaluate(async ({ open, refusal }) => {
    const audio = await open({ log: () => {} });
    await audio.createBus("cave", "sfx");
    const before = JSON.stringify(await audio.mix());
    const refused = await Promise.all(
      [
        audio.bus("musik").setVolume(0.5),
        audio.bus("sfx").setParent("cave"),
        audio.bus("sfx").setEffect(3, { type: "gain" }),
        audio.loadMix("slip.json"),
        open({ mix: "none.json" }),
        open({ quantum: 100 }),
      ].map(refusal),
    );
    const unchanged = before === JSON.stringify(await audio.mix());
    await audio.close();
    return {
      causes: [...refused, await refusal(audio.mix()), await refusal(audio.load("half.wav"))],
      same: unchanged,
    };
  });
  [
    /did you mean "music"/,
    /cycle/,
    /effect/,
    /slip\.json.*did you mean "volume"/,
    /none\.json.*404/,
    /power of two/,
    /closed/,
    /closed/,
  ].forEach((pattern, index) => assert.match(causes[index], pattern));
  assert.ok(same);
});

test("a preload holds its clips until it is released, and unloading stops voices", async () => {
  const facts = await kit.evaluate(async ({ open, ending }) => {
    const audio = await open({ cacheBytes: 0 });
    const held = audio.preloadMany(["half.wav", "./half.wav", "ramp.wav"]);
    const clips = await held.wait();
    await audio.trimCache();
    const { bytes } = audio.cacheStats();
    const end = ending(audio, audio.play("half.wav", { loop: true }));
    audio.unload("./half.wav");
    const { reason } = await end;
    held.release();
    await audio.voices();
    await audio.trimCache();
    const left = audio.cacheStats().count;
    await audio.close();
    return [clips[2].loop, bytes, reason, left];
  });
  assert.deepEqual(facts, [{ start: 1000, end: 2000 }, 2 * (4800 + 3000), "unloaded", 0]);
});

test("an emitter keeps one voice in line with its settings", async () => {
  const seen = await kit.evaluate(async ({ open }) => {
    const audio = await open({ log: () => {} });
    const emitter = audio.emitter();
    const position = { x: 30, y: 0 };
    const settings = { sound: "half.wav", loop: true, playOnAwake: true, position };
    const look = async () =>
      (await audio.voices()).filter(({ voice }) => voice.playing()).map((it) => [it.distance, it.volume]);
    emitter.set({ ...settings, volume: 0.5 });
    const first = await look();
    position.y = 40;
    emitter.set(settings);
    const moved = await look();
    emitter.set({ ...settings, enabled: false });
    const looks = [first, moved, await look(), audio.stats().played];
    await audio.close();
    return looks;
  });
  assert.deepEqual(seen, [[[30, 0.5]], [[50, 1]], [], 1]);
});

test("suspending stops the clock until it is resumed", async () => {
  const moved = await kit.evaluate(async ({ open, sleep, until }) => {
    const audio = await open();
    await until(() => audio.now() > 0);
    await audio.suspendDevice();
    await sleep(200);
    const stopped = audio.now();
    dispatchEvent(new Event("keydown"));
    await sleep(200);
    const frames = audio.now() - stopped;
    audio.resumeDevice();
    await until(() => audio.now() > stopped + 4800);
    await audio.close();
    return frames;
  });
  assert.equal(moved, 0);
});
