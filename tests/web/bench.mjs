// Measures the package in headless Chromium: 256 pitched voices beside Web Audio's own nodes, the cost of a call,
// and the delay from a play to its sound. Run `ports.sh build web` first.
import { Project } from "./project.mjs";
import { wav } from "./signals.mjs";

const [voices, seconds, rounds] = [256, 10, 5];
/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const project = new Project();
try {
  project.write(
    "tone.wav",
    wav(96000, (frame) => 0.3 * Math.sin(frame * 0.1) + 0.2 * Math.sin(frame * 0.73)),
  );
  project.write(
    "click.wav",
    wav(64, () => 0.5),
  );
  const { kit, page } = await project.openKit(await project.serve("plain"));

  /** Milliseconds to render, and the level. @param {"nodes" | "sinc" | "cubic" | "linear"} kind */
  const race = (kind) =>
    kit.evaluate(
      async ({ open }, given) => {
        const context = new OfflineAudioContext(2, 48000 * given.seconds, 48000);
        const plays = Array.from({ length: given.voices }, (_, i) => ({
          pitch: 2 ** (((i * 0.618034) % 1) - 0.5),
          pan: ((i * 0.414214) % 1) * 2 - 1,
          offset: ((i * 0.732051) % 1) * 2,
          volume: 0.02,
        }));
        const audio = given.kind === "nodes" ? undefined : await open({ context, resampler: given.kind });
        if (audio) {
          await audio.load("tone.wav");
          for (const play of plays) audio.play("tone.wav", { ...play, loop: true });
          await audio.voices();
        } else {
          const buffer = await context.decodeAudioData(await (await fetch("tone.wav")).arrayBuffer());
          for (const { pitch, pan, offset, volume } of plays) {
            const source = new AudioBufferSourceNode(context, { buffer, playbackRate: pitch, loop: true });
            source
              .connect(new GainNode(context, { gain: volume }))
              .connect(new StereoPannerNode(context, { pan }))
              .connect(context.destination);
            source.start(0, offset);
          }
        }
        const start = performance.now();
        const left = (await context.startRendering()).getChannelData(0);
        const ms = performance.now() - start;
        await audio?.close();
        return { ms, rmsDb: 10 * Math.log10(left.reduce((sum, x) => sum + x * x, 0) / left.length) };
      },
      { kind, voices, seconds },
    );

  const kinds = /** @type {const} */ (["nodes", "sinc", "cubic", "linear"]);
  const runs = kinds.map(() => /** @type {Awaited<ReturnType<typeof race>>[]} */ ([]));
  for (let round = 0; round < rounds; ++round)
    for (const [index, kind] of kinds.entries()) runs[index].push(await race(kind));
  const times = runs.map((results) => median(results.map(({ ms }) => ms)));
  console.log(`${voices} pitched voices, ${seconds} s offline, median of ${rounds}:`);
  kinds.forEach((kind, i) =>
    console.log(
      `  ${kind}: ${times[i].toFixed(0)} ms, ${(times[i] / times[0]).toFixed(2)} of the nodes' time, at ${runs[i][0].rmsDb.toFixed(1)} dBFS`,
    ),
  );

  const callUs = await kit.evaluate(async ({ offline }) => {
    const { audio } = await offline(128);
    const voice = audio.play("tone.wav", { loop: true });
    const costs = [];
    for (let round = 0; round < 9; ++round) {
      for (let i = 0; i < 5000; ++i) voice.setPosition([i + 0.5, 1.25]);
      const start = performance.now();
      await audio.voices();
      costs.push((performance.now() - start) / 5);
    }
    return costs;
  });
  console.log(`a setter takes ${median(callUs).toFixed(1)} µs of the audio thread`);
  await page.close();

  for (const isolated of [false, true]) {
    const opened = await project.openKit(await project.serve("dev", isolated));
    const { delays, base, output } = await opened.kit.evaluate(async ({ open, record, sleep }) => {
      const audio = await open();
      const context = /** @type {AudioContext} */ (audio.context);
      await audio.load("click.wav");
      const found = [];
      for (let i = 0; i < 41; ++i) {
        const { done } = await record(audio, 128);
        await sleep(60 + i);
        const called = context.currentTime;
        audio.play("click.wav");
        found.push(1000 * ((await done).first / context.sampleRate - called));
        await sleep(30);
      }
      return { delays: found, base: 1000 * context.baseLatency, output: 1000 * context.outputLatency };
    });
    console.log(
      `${isolated ? "with" : "without"} isolation, play() to the graph's output: median ${median(delays).toFixed(1)} ms, ` +
        `most ${Math.max(...delays).toFixed(1)} ms; then the browser's ${base.toFixed(1)} + ${output.toFixed(1)} ms`,
    );
    await opened.page.close();
  }
} finally {
  await project.close();
}
