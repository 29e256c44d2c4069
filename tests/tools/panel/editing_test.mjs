// The document, in the page: undo, typed values, names, sounds, reloads and recovery.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { closeBrowser, eventually, sitting, toneDb } from "./harness.mjs";

after(closeBrowser);

const tone = { do: "play", sound: "high.wav", loop: true };
/** @param {object[]} effects */
const sfxWith = (...effects) => ({ buses: [{ name: "sfx", effects }], events: [tone] });

test("Ctrl+Z undoes the last edit and not the typing, and Escape cancels", async (t) => {
  const { page, control, type, holds, shows } = await sitting(
    t,
    sfxWith({ type: "gain", gainDb: -1 }, { type: "reverb" }),
  );
  await control("Edit sfx").click();
  await type("gain 1 Gain value", "-7");
  await control("Remove reverb 2").click();
  await page.keyboard.press("Control+z");
  await control("reverb 2").waitFor();
  await holds("gain 1 Gain value", "-7");
  for (const [box, before] of [
    ["gain 1 Gain value", "-7"],
    ["sfx volume value", "0"],
  ]) {
    await control(box).fill("-20");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    await holds(box, before);
  }
  await control("gain 1 Gain value").focus();
  await page.keyboard.press("Control+z");
  await holds("gain 1 Gain value", "-1");
  await shows("#saved", /^$/);
  await page.keyboard.press("Control+Shift+z");
  await holds("gain 1 Gain value", "-7");
  await page.click("#revert");
  await holds("gain 1 Gain value", "-1");
  await page.click("#undo");
  await holds("gain 1 Gain value", "-7");
});

test("a whole drag is one step", async (t) => {
  const { page, control, holds, call, reads } = await sitting(t, sfxWith());
  const box = await control("sfx volume").boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + box.width / 2, box.y + 12);
  await page.mouse.down();
  for (const down of [20, 28, 36]) {
    await page.mouse.move(box.x + box.width / 2, box.y + down);
    await reads("sfx", "rms", toneDb + Number(await control("sfx volume").inputValue()));
  }
  await page.mouse.up();
  await page.keyboard.press("Control+z");
  await holds("sfx volume value", "0");
  await reads("sfx", "rms", toneDb);
  assert.equal((await call("state")).undo, null);
});

test("a double click removes one card", async (t) => {
  const { control, save } = await sitting(
    t,
    sfxWith({ type: "gain", gainDb: -1 }, { type: "gain", gainDb: -2 }, { type: "gain", gainDb: -3 }),
  );
  await control("Edit sfx").click();
  await control("Remove gain 1").dblclick();
  assert.deepEqual((await save()).buses[0].effects, [
    { type: "gain", gainDb: -2 },
    { type: "gain", gainDb: -3 },
  ]);
});

test("a typed value is read as it was meant, or refused in the page's units", async (t) => {
  const { control, type, holds, shows, reads, save } = await sitting(t, {
    buses: [{ name: "ui", effects: [{ type: "reverb" }, { type: "compressor" }, { type: "filter" }] }],
    events: [tone],
  });
  await control("Edit ui").click();
  /** @type {[string, string, RegExp, string][]} */
  const refusals = [
    ["reverb 1 Wet", "35", /Wet takes values from 0 up to 1,/, "0.35"],
    ["compressor 2 Ratio", "0", /from 1 up to 1000/, "12"],
    ["compressor 2 Attack", "20000", /up to 10000 ms/, "3"],
    ["filter 3 Frequency", "200000", /from 10 up to 23976 Hz/, "350"],
    ["filter 3 Frequency", "1,000", /could be 1000 or 1.000/, "350"],
    ["sfx volume", "6", /up to 0 dB/, "0"],
    ["sfx volume", "loud", /not a number/, "0"],
  ];
  for (const [name, typed, reason, stays] of refusals) {
    await type(`${name} value`, typed);
    await shows("#notice", reason);
    await holds(`${name} value`, stays);
  }
  for (const [typed, db] of Object.entries({ "-6,5": -6.5, "−6": -6, " –12 dB": -12, "-inf": -Infinity })) {
    await type("sfx volume value", typed);
    await reads("sfx", "rms", toneDb + db);
  }
  await control("Edit ui").click();
  await type("filter 3 Frequency value", "2.5k");
  assert.deepEqual((await save()).buses[0].effects, [
    { type: "reverb" },
    { type: "compressor" },
    { type: "filter", frequency: 2500 },
  ]);
});

test("a filter that changes its type keeps a sensible Q", async (t) => {
  const { control, holds, reads } = await sitting(
    t,
    sfxWith({ type: "filter", frequency: 8000, q: -3, gainDb: -12 }),
  );
  await control("Edit sfx").click();
  await control("filter 1 filter").selectOption("peaking");
  await holds("filter 1 Q value", "0.71");
  // Three octaves below a cut of 12 dB with that Q, 0.45 dB of it is left.
  await reads("sfx", "rms", toneDb - 0.45);
  await control("filter 1 filter").selectOption("highpass");
  await holds("filter 1 Resonance value", "-2.97");
});

test("a scene's value is a second mark, and an edit holds against it until it is released", async (t) => {
  const events = [
    tone,
    ...Array.from({ length: 600 }, (_, i) => ({ at: i / 5, do: "bus", name: "sfx", volume: 0.1 })),
  ];
  const { control, type, holds, reads, save } = await sitting(t, { events });
  await reads("sfx", "rms", toneDb - 20);
  await holds("sfx volume value", "0");
  await eventually(async () =>
    assert.equal(await control("sfx volume").getAttribute("title"), "Driven to -20 dB"),
  );
  await control("sfx strip").locator(".mark").waitFor();
  await type("sfx volume value", "-6");
  await reads("sfx", "rms", toneDb - 6);
  assert.ok(Math.abs((await save()).buses[0].volume - 0.5012) < 1e-4);
  await reads("sfx", "rms", toneDb - 6);
  await control("Release sfx").click();
  await reads("sfx", "rms", toneDb - 20);
  await holds("sfx volume value", "-6");
});

test("buses and sounds are renamed and removed with what refers to them", async (t) => {
  const { page, control, type, save, reads } = await sitting(t, {
    buses: [
      { name: "cave", parent: "sfx" },
      { name: "ui", sends: [{ to: "cave" }] },
    ],
    sounds: { drip: { files: "high.wav", bus: "cave" } },
    events: [
      { do: "play", sound: "drip", id: "d", loop: true },
      { at: 90, do: "stop", id: "d" },
    ],
  });
  await control("Edit cave").click();
  await type("Name of the bus", "grotto");
  await reads("grotto", "rms", toneDb);
  await control("Edit drip").click();
  await type("Name of the sound", "drop");
  await control("Edit drop").waitFor();
  const renamed = await save();
  assert.deepEqual(renamed.buses, [
    { name: "grotto", parent: "sfx" },
    { name: "ui", sends: [{ to: "grotto" }] },
  ]);
  assert.deepEqual(renamed.sounds, { drop: { files: "high.wav", bus: "grotto" } });
  assert.equal(renamed.events[0].sound, "drop");
  await reads("grotto", "rms", toneDb);
  assert.doesNotMatch(await page.innerText("#incidents"), /failed|warning/);

  await control("Remove the sound").click();
  await control("Edit grotto").click();
  await control("Remove the bus").click();
  await control("grotto strip").waitFor({ state: "detached" });
  assert.deepEqual(await save(), { buses: [{ name: "ui", sends: [] }], sounds: {}, events: [] });
  for (let i = 0; i < 2; ++i) await page.keyboard.press("Control+z");
  await reads("grotto", "rms", toneDb);
  assert.deepEqual((await save()).events, renamed.events);
});

test("a sound is added and defined", async (t) => {
  const { control, type, save, shows, reads, holds } = await sitting(t, {});
  await type("Add a sound", "../elsewhere.wav");
  await shows("#notice", /only a file under the mix's folder/);
  await type("Add a sound", "low.wav");
  await holds("Name of the sound", "low");
  await type("Add a file", "high.wav");
  await control("Bus of the sound").selectOption("ui");
  await type("sound Volume value", "-6");
  await control("sound random pitch").check();
  await type("sound Pitch to value", "1.1");
  await type("sound Instances value", "2");
  await type("sound Max distance value", "500");
  await control("sound Attenuation").selectOption("linear");
  await control("Add an option").selectOption("lowpass");
  await type("sound Lowpass value", "15000");
  await control("sound Loop").check();
  await control("Play low").click();
  await reads("ui", "rms", toneDb - 6);
  const { volume, ...rest } = (await save()).sounds.low;
  assert.ok(Math.abs(volume - 0.5012) < 1e-4);
  assert.deepEqual(rest, {
    files: ["low.wav", "high.wav"],
    bus: "ui",
    pitch: [1, 1.1],
    maxInstances: 2,
    maxDistance: 500,
    attenuation: "linear",
    lowpass: 15000,
    loop: true,
  });
});

test("every option that a sound is offered can be added, saved and played", async (t) => {
  const { page, control, save, shows } = await sitting(t, {
    sounds: { plain: { files: "low.wav" }, stems: { layers: { bass: "low.wav" }, loop: true } },
  });
  for (const name of ["plain", "stems"]) {
    await control(`Edit ${name}`).click();
    const offered = await control("Add an option").evaluate((/** @type {HTMLSelectElement} */ list) =>
      Array.from(list.options, ({ value }) => value).slice(1),
    );
    assert.ok(offered.includes("cone"));
    for (const key of offered) await control("Add an option").selectOption(key);
    const [added, row] = [await control("Options").boundingBox(), await page.locator(".cards").boundingBox()];
    assert.ok(added && row && added.x + added.width <= row.x + row.width + 1, "the options are in view");
    const saved = (await save()).sounds[name];
    assert.deepEqual(
      offered.filter((key) => !(key in saved)),
      [],
    );
  }
  await control("Play stems").click();
  await shows("#voices", /cone 360, 360, 0/);
  assert.equal(await page.innerText("#notice"), "");
});

test("a reload merges value by value, and a conflict offers both", async (t) => {
  const harness = await sitting(t, { buses: [{ name: "sfx" }], events: [tone] }, "--watch");
  const { page, control, type, holds, shows, reads, save } = harness;
  await type("sfx volume value", "-6");
  await type("ui volume value", "-3");
  await shows("#saved", /Unsaved/);
  harness.write(
    "mix.json",
    JSON.stringify({
      buses: [
        { name: "sfx", volume: 0.1 },
        { name: "ui", muted: true },
      ],
      events: [tone],
    }),
  );
  await shows("#banners", /buses.sfx.volume[^]*mine: −6.0 dB[^]*file's: −20.0 dB/);
  await eventually(async () => assert.equal(await control("Mute ui").getAttribute("aria-pressed"), "true"));
  await reads("sfx", "rms", toneDb - 6);
  await page.getByText("Take the file's").click();
  await reads("sfx", "rms", toneDb - 20);
  await holds("ui volume value", "-3");
  const { buses } = await save();
  assert.deepEqual([buses[0].volume, buses[1].muted, buses[1].volume.toFixed(3)], [0.1, true, "0.708"]);
});

for (const signal of /** @type {const} */ (["SIGINT", "SIGKILL"])) {
  test(`unsaved edits survive ${signal}, and are offered at the next start`, async (t) => {
    const harness = await sitting(t, sfxWith());
    const { page, type, holds, reads, shows, save } = harness;
    await type("sfx volume value", "-6");
    await reads("sfx", "rms", toneDb - 6);
    await eventually(() => assert.ok(existsSync(join(harness.folder, "mix.json.unsaved"))));
    await harness.interrupt(signal);
    await harness.start("mix.json");
    await harness.visit();
    await shows("#banners", /not saved: buses.sfx/);
    await holds("sfx volume value", "0");
    await page.getByRole("button", { name: "Restore" }).click();
    await reads("sfx", "rms", toneDb - 6);
    await save();
    assert.ok(!existsSync(join(harness.folder, "mix.json.unsaved")));
  });
}

test("alike names can be told apart, and a new bus is selected and in view", async (t) => {
  const names = Array.from({ length: 18 }, (_, i) => `ambience_forest_${i}`).concat(
    "weapons_player",
    "weapons_enemy",
  );
  const { page, control, holds } = await sitting(t, { buses: names.map((name) => ({ name })) });
  for (const name of names) {
    const cut = await control(`${name} strip`)
      .locator("h3")
      .evaluate((node) => node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight);
    assert.ok(!cut, name);
  }
  await page.getByLabel("New bus").fill("weapons_turret");
  await page.keyboard.press("Enter");
  await holds("Name of the bus", "weapons_turret");
  const [strip, row] = [
    await control("weapons_turret strip").boundingBox(),
    await page.locator("#strips").boundingBox(),
  ];
  assert.ok(strip && row && strip.x >= row.x && strip.x + strip.width <= row.x + row.width + 1);
});

test("one key leads from a strip to its editor, and a closed list applies only what is chosen", async (t) => {
  const { page, control, call, holds } = await sitting(t, sfxWith({ type: "filter" }));
  const focused = () => page.evaluate(() => globalThis.document.activeElement?.ariaLabel);
  await control("sfx volume").focus();
  await page.keyboard.press("e");
  assert.equal(await focused(), "filter 1 filter");
  for (const key of ["ArrowDown", "ArrowDown", "Escape"]) await page.keyboard.press(key);
  await holds("filter 1 filter", "lowpass");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await eventually(async () => assert.equal((await call("state")).buses[2].effects[0].filter, "notch"));
  await page.keyboard.press("Escape");
  assert.equal(await focused(), "Edit sfx");
  await call("undo", {});
  await holds("filter 1 filter", "lowpass");
  assert.equal((await call("state")).undo, null);
});
