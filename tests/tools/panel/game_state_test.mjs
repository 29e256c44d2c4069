// Parameters, links, snapshots, the music's line and the map.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { closeBrowser, eventually, sitting, toneDb } from "./harness.mjs";

after(closeBrowser);

const tone = { do: "play", sound: "high.wav", loop: true };

test("a parameter is added, linked by a curve and tried", async (t) => {
  const { page, control, type, holds, reads, save, call } = await sitting(t, { events: [tone] });
  await page.getByRole("tab", { name: "State" }).click();
  await type("Name of a new parameter or snapshot", "danger");
  await holds("Name of the parameter", "danger");
  await control("Add a link to a bus").selectOption("sfx");
  await control("Next point of link 1").click();
  await type("link 1 point y", "-20");
  await type("Try danger value", "0.5");
  // Half way from 1 to 0.1.
  await reads("sfx", "rms", toneDb + 20 * Math.log10(0.55));
  await eventually(async () =>
    assert.equal(await control("sfx volume").getAttribute("title"), "Driven to -5.19 dB"),
  );
  await holds("sfx volume value", "0");
  const saved = await save();
  assert.equal(saved.parameters.danger.value ?? 0, 0);
  assert.deepEqual(saved.links, [
    {
      parameter: "danger",
      bus: "sfx",
      key: "volume",
      points: [
        [0, 1],
        [1, 0.1],
      ],
    },
  ]);

  // A press in the middle of the curve makes a point there, at -30 dB.
  await control("link 1 curve").click();
  await eventually(async () => {
    const { points } = (await call("document")).entries.find(
      (/** @type {any} */ entry) => entry.part === "links",
    ).value[0];
    assert.ok(
      points.length === 3 &&
        Math.abs(points[1][0] - 0.5) < 0.02 &&
        Math.abs(20 * Math.log10(points[1][1]) + 30) < 1.1,
    );
  });
  await type("Name of the parameter", "threat");
  await holds("Try threat value", "0.5");
  assert.equal((await save()).links[0].parameter, "threat");
});

test("a snapshot is added and tried, and its target follows an effect that moves", async (t) => {
  const effects = [{ type: "delay", wet: 0 }, { type: "gain" }];
  const { page, control, type, reads, save } = await sitting(t, {
    buses: [{ name: "sfx", effects }],
    events: [tone],
  });
  await page.getByRole("tab", { name: "State" }).click();
  await control("Name of a new parameter or snapshot").fill("paused");
  await page.click("#add-snapshot");
  await control("Add a target in a bus").selectOption("sfx");
  await control("target 1 target").selectOption({ label: "gain 2: Gain" });
  await type("target 1 Gain value", "-12");
  await type("Try paused value", "0.5");
  await reads("sfx", "rms", toneDb - 6);
  await control("Edit sfx").click();
  await control("Move gain 2 earlier").click();
  await eventually(async () =>
    assert.equal(await control("gain 1 Gain").getAttribute("title"), "Driven to -6 dB"),
  );
  assert.deepEqual((await save()).snapshots, {
    paused: [{ bus: "sfx", effect: 0, key: "gainDb", value: -12 }],
  });
  await control("Remove gain 1").click();
  await reads("sfx", "rms", toneDb);
  assert.deepEqual((await save()).snapshots, { paused: [] });
});

test("the music shows its beat and layers, and a layer can be set", async (t) => {
  const { control, type, shows, save } = await sitting(t, {
    sounds: { battle: { layers: { bass: "low.wav", lead: "high.wav" }, bpm: 240, beatsPerBar: 3 } },
    events: [{ do: "music", sound: "battle" }],
  });
  await shows("#music", /battle[^]*\b[2-5]\.[1-3] · 240 bpm/);
  await control("Edit battle").click();
  await type("layer lead value", "-30");
  const { layers } = (await save()).sounds.battle;
  assert.deepEqual(
    [layers.bass, layers.lead.file, layers.lead.volume.toFixed(4)],
    ["low.wav", "high.wav", "0.0316"],
  );
  await control("Play battle file 2 from a point").click();
  await shows("#voices", /battle[^]*battle/);
  assert.equal(await control("bass layer").getAttribute("aria-valuenow"), "100");
});

/**
 * Where the map has drawn a colour, in radii of its outer ring, rightward and upward.
 * @param {import("playwright-core").Locator} map @param {number[]} colour
 */
const placesOf = (map, colour) =>
  map.evaluate((/** @type {HTMLCanvasElement} */ canvas, wanted) => {
    const { width, height } = canvas;
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
    const radius = height / 2 - 6;
    const has = (/** @type {number} */ at) =>
      [...wanted, 255].every((each, i) => pixels[4 * at + i] === each);
    // Letters are too thin to fill a square of four.
    return Array.from({ length: width * height }, (_, at) => at)
      .filter((at) => [0, 1, width, width + 1].every((step) => has(at + step)))
      .map((at) => [((at % width) - width / 2) / radius, (height / 2 - Math.floor(at / width)) / radius]);
  }, colour);

const maps = {
  "a listener of a 2D game": {
    events: [
      { do: "listener", position: [5, 5], angle: Math.PI / 2 },
      { ...tone, position: [-15, 5] },
      { ...tone, position: [5, 45] },
    ],
    voices: [
      [0, 0.5],
      [1, 0],
    ],
    listeners: [[0, 0]],
  },
  // Facing +x with +y up, the right is +z.
  "a camera that looks down at the ground": {
    events: [
      { do: "listener", position: [5, 20, 5], forward: [1, -1, 0] },
      { ...tone, position: [25, 0, 5] },
      { ...tone, position: [5, 0, 45] },
    ],
    voices: [
      [0, 0.5],
      [1, 0],
    ],
    listeners: [[0, 0]],
  },
  // The second listener faces +x, so what is ahead of it is to the first one's right.
  "two listeners with left-handed axes": {
    space: { leftHanded: true },
    events: [
      { do: "listener", forward: [0, 0, 1] },
      { do: "listener", index: 2, position: [0, 0, -20], forward: [1, 0, 0] },
      { ...tone, position: [-40, 0, 0] },
      { ...tone, position: [0, 0, 20], relative: true, listener: 2 },
    ],
    voices: [
      [-1, 0],
      [0.5, -0.5],
    ],
    listeners: [
      [0, 0],
      [0, -0.5],
    ],
  },
};

for (const [name, { voices, listeners, ...scene }] of Object.entries(maps)) {
  test(`the map places the voices of ${name}`, async (t) => {
    const { page, control } = await sitting(t, { duration: 600, ...scene });
    await page.getByRole("tab", { name: "Map" }).click();
    const map = control(`Map. Listeners: ${listeners.length}. Spatial voices: 2`);
    /** @param {number[]} a @param {number[]} b */
    const near = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) < 0.2;
    for (const [colour, wanted] of /** @type {[number[], number[][]][]} */ ([
      [[0x4f, 0xd1, 0xc5], voices],
      [[255, 255, 255], listeners],
    ])) {
      await eventually(async () => {
        const drawn = await placesOf(map, colour);
        assert.deepEqual(
          wanted.filter((place) => !drawn.some((pixel) => near(pixel, place))),
          [],
        );
        assert.deepEqual(
          drawn.filter((pixel) => !wanted.some((place) => near(pixel, place))),
          [],
        );
      });
    }
  });
}
