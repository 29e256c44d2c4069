// Beats, sync, arrangements, parameters and snapshots.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { Project } from "./project.mjs";
import { assertNear, wav } from "./signals.mjs";

const project = new Project();
after(() => project.close());
afterEach(() => assert.deepEqual(project.faults.splice(0), []));

for (const sixteenths of [1, 2, 4])
  project.write(
    `public/${sixteenths}.wav`,
    wav(9600, () => sixteenths / 16),
  );
project.write(
  "cued.wav",
  wav(9600, () => 0.25, undefined, { name: "löft", frame: 3000 }),
);
project.write(
  "public/score.json",
  JSON.stringify({
    buses: [{ name: "music", volume: 1 }],
    sounds: {
      calm: { intro: "1.wav", files: "2.wav", bpm: 1200, stream: true, pan: -1 },
      battle: { layers: { bass: "1.wav", drums: { file: "4.wav" } }, pan: -1 },
      list: { files: ["4.wav", "1.wav"], order: "sequence", playlist: true, pan: -1 },
    },
    parameters: { danger: { value: 0, glide: 0 } },
    links: [
      {
        parameter: "danger",
        sound: "battle",
        layer: "drums",
        key: "volume",
        points: [
          [0, 0],
          [1, 1],
        ],
      },
    ],
    snapshots: { paused: [{ bus: "music", key: "volume", value: 0.25 }] },
  }),
);
const { kit } = await project.openKit(await project.serve("plain"));

test("an intro joins its loop, and a synced track starts on the bar unless it is cancelled", async () => {
  const { levels, beats, cancelled, warnings } = await kit.evaluate(async ({ offline }) => {
    /** @type {string[]} */
    const logged = [];
    /** @type {(number | undefined)[][]} */
    const heard = [];
    const { audio, render } = await offline(33000, {
      mix: "public/score.json",
      log: (text) => logged.push(text),
    });
    audio.observe((it) => it.kind === "beat" && heard.push([it.frame, it.beat, it.bar, it.beatInBar]));
    const held = audio.preloadMany(["calm", "battle", "list"]);
    await held.wait();
    const calm = audio.playMusic("calm");
    const cue = await audio.sync("end", () => audio.play("list"), calm);
    const taken = await cue.cancel();
    audio.at(12000, () => void audio.sync("bar", () => audio.playMusic("list")));
    const left = await render();
    await audio.voices();
    const frames = [9599, 9600, 19199, 20000, 28799, 28800];
    return {
      levels: frames.map((frame) => 16 * left[frame]),
      beats: heard,
      cancelled: taken,
      warnings: logged,
    };
  });
  assertNear(levels, [1, 2, 2, 4, 4, 1]);
  assert.deepEqual(beats.slice(4, 6), [
    [9600, 4, 1, 0],
    [12000, 5, 1, 1],
  ]);
  assert.deepEqual([cancelled, warnings], [true, []]);
});

for (const stream of [false, true]) {
  test(`a ${stream ? "stream" : "clip"} has its file's cue points, and an unknown one is refused with its calls`, async () => {
    const { passed, cause, outcome, levels } = await kit.evaluate(
      async ({ offline, ending, refusal, sleep }, streamed) => {
        const { audio, render } = await offline(9000, { log: () => {} });
        /** @type {unknown[]} */
        const markers = [];
        audio.observe((it) => it.kind === "marker" && markers.push([it.marker, it.frame]));
        await audio.load("public/2.wav");
        const voice = audio.play("cued.wav", { stream: streamed, pan: -1 });
        while ((await audio.voices())[0].state === "loading") await sleep(10);
        await audio.load("public/1.wav");
        /** @type {ReturnType<typeof ending>[]} */
        const ends = [];
        const play = () => audio.play("public/2.wav", { pan: -1 });
        const refused = await refusal(
          audio.sync("löf", () => audio.together(() => ends.push(ending(audio, play()))), voice),
        );
        await audio.sync("löft", play, voice);
        const left = await render();
        await audio.voices();
        return {
          passed: markers,
          cause: refused,
          outcome: (await ends[0]).outcome,
          levels: [left[2999], left[3000]],
        };
      },
      stream,
    );
    assert.deepEqual([passed, outcome], [[["löft", 3000]], "failed"]);
    assert.match(cause, /did you mean .löft/);
    assertNear(levels, [0.25, 0.375]);
  });
}

test("parameters, layers and snapshots drive the mix, and leave what was set alone", async () => {
  const { levels, facts, driven, causes } = await kit.evaluate(async ({ offline, refusal }) => {
    /** @type {string[]} */
    const logged = [];
    const { audio, render } = await offline(24000, {
      mix: "public/score.json",
      log: (text) => logged.push(text),
    });
    const held = audio.preload("battle");
    await held.wait();
    const voice = audio.playMusic("battle");
    void audio.bus("music").setPitch(0.5, 0);
    audio.at(4000, () => void audio.setParameter("danger", 0.5));
    audio.at(8000, () => void audio.setSnapshot("paused", 1));
    audio.at(12000, () => voice.setLayer("bass", 0));
    audio.at(16000, () => voice.setParameter("danger", 1));
    const left = await render();
    voice.setLayer("drum", 0);
    const refused = await refusal(audio.setSnapshot("pause", 1));
    const [{ layers, drivenPitch }] = await audio.voices();
    const lists = [await audio.driven(), await voice.driven()];
    const values = [
      await audio.parameter("danger"),
      await audio.snapshot("paused"),
      await audio.parameter("none"),
    ];
    audio.unlink("danger", { sound: "battle", layer: "drums", key: "volume" });
    audio.undefineSnapshot("paused");
    const { links = [], snapshots = {} } = await audio.mix();
    const music = audio.bus("music");
    return {
      levels: [3000, 7000, 11000, 15000, 18000].map((frame) => 16 * left[frame]),
      facts: [values, layers[0], drivenPitch, music.volume(), music.pitch(), links, snapshots],
      driven: lists.map(
        ([
          {
            target,
            set,
            heard,
            causes: [cause],
          },
        ]) => [target, set, heard, cause.name],
      ),
      causes: [refused, ...logged].join("\n"),
    };
  });
  assertNear(
    levels.map((level) => level / 100),
    [0.01, 0.03, 0.0075, 0.005, 0.01],
  );
  assert.deepEqual(facts, [[0.5, 1, undefined], { name: "bass", volume: 0, driven: 1 }, 0.5, 1, 0.5, [], {}]);
  assert.deepEqual(driven, [
    [{ bus: "music", key: "volume" }, 1, 0.25, "paused"],
    [{ sound: "battle", layer: "drums", key: "volume" }, 1, 1, "danger"],
  ]);
  assert.match(causes, /did you mean .paused[^]*did you mean .drums/);
});

test("the heard position counts on across loops, behind the clock, and never steps back", async () => {
  const { exact, live } = await kit.evaluate(async ({ offline, open, sleep, until }) => {
    const still = await offline(24064, { limiter: true });
    await still.audio.load("public/1.wav");
    const looped = still.audio.play("public/1.wav", { loop: true, pitch: 2 });
    await still.render();
    await still.audio.voices();
    const pair = [looped.heardPosition(), (2 * (24064 - still.audio.latency())) / 48000];

    const audio = await open();
    await audio.load("public/1.wav");
    const voice = audio.play("public/1.wav", { loop: true });
    await until(() => voice.heardPosition() > 0.3);
    const start = (await audio.voices())[0].start ?? NaN;
    const readings = [];
    while (readings.length < 100) {
      readings.push([voice.heardPosition(), (audio.now() - start) / 48000]);
      await sleep(3);
    }
    await audio.close();
    return { exact: pair, live: readings };
  });
  assertNear([exact[0]], [exact[1]]);
  assert.ok(live.every(([heard], i) => i === 0 || heard >= live[i - 1][0]));
  const delays = live.map(([heard, rendered]) => rendered - heard).sort((a, b) => a - b);
  assert.ok(delays[50] > 0 && delays[50] < 0.25, `a median delay of ${delays[50]} s`);
});
