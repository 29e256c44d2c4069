// What the page plays and reports: auditions, the scene, trouble, and a panel that has stopped answering.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { closeBrowser, eventually, sitting, toneDb } from "./harness.mjs";

after(closeBrowser);

const hum = { files: "high.wav", loop: true };

test("stopping a scene in its fade-out brings the document's values back", async (t) => {
  const { page, control, reads } = await sitting(t, {
    duration: 600,
    sounds: { hum },
    events: [
      { do: "play", sound: "low.wav", loop: true },
      { at: 0.1, do: "bus", name: "master", volume: 0, over: 0.2 },
      { at: 0.1, do: "pause", bus: "sfx" },
    ],
  });
  await eventually(async () =>
    assert.equal(await control("master volume").getAttribute("title"), "Driven to -∞ dB"),
  );
  await page.click("#stop");
  await eventually(async () => assert.equal(await control("master volume").getAttribute("title"), null));
  await control("Play hum").click();
  await reads("master", "rms", toneDb);
});

test("a click on a waveform seeks the voice that plays, and the picked file has the playhead", async (t) => {
  const { page, control, call } = await sitting(t, {
    sounds: { step: { files: ["low.wav", "high.wav"], loop: true } },
  });
  await page.locator(".wave svg").nth(1).waitFor();
  await control("Play step").click();
  await page.locator(".wave.playing").waitFor();
  const { voices, auditions } = await call("state");
  const picked = auditions[0].playing;
  assert.equal(await page.locator(".wave.playing").getAttribute("title"), ["low.wav", "high.wav"][picked]);
  // The master's spectrum tells which tone it is.
  await eventually(async () => {
    const { spectrum } = await call("state");
    assert.ok(Math.abs(spectrum.indexOf(Math.max(...spectrum)) * (24000 / 1024) - [200, 1000][picked]) < 100);
  });
  await control(`Play step file ${picked + 1} from a point`).click();
  await control(`Play step file ${picked + 1} from a point`).click();
  assert.deepEqual(
    (await call("state")).voices.map((/** @type {any} */ voice) => voice.id),
    [voices[0].id],
  );
  await control(`Play step file ${2 - picked} from a point`).click();
  await eventually(async () => {
    const now = await call("state");
    assert.deepEqual([now.voices.length, now.auditions[0].playing], [1, 1 - picked]);
  });
});

test("a loop whose sound is renamed in the file can be stopped, and one button stops everything", async (t) => {
  const harness = await sitting(t, { sounds: { hum } }, "--watch");
  const { page, control, reads, shows } = harness;
  await control("Play hum").click();
  await reads("sfx", "rms", toneDb);
  harness.write("mix.json", JSON.stringify({ sounds: { drone: hum, other: { ...hum, bus: "ui" } } }));
  await shows("#sounds", /hum\s+no longer defined/);
  await control("Stop hum").click();
  await reads("sfx", "rms", -Infinity);
  for (const name of ["drone", "other"]) await control(`Play ${name}`).click();
  await reads("ui", "rms", toneDb);
  await page.click("#stop");
  await reads("master", "rms", -Infinity);
});

test("a file that is exported again is drawn and heard anew", async (t) => {
  const harness = await sitting(t, { sounds: { hum } });
  const { control, reads, shows } = harness;
  await shows(".wave", /4.00 s/);
  await control("Play hum").click();
  await reads("sfx", "rms", toneDb);
  harness.writeTone("high.wav", 1000, 2, 0.05);
  await shows(".wave", /2.00 s/);
  await reads("sfx", "rms", toneDb - 20);
  harness.write("high.wav", "not a sound");
  await shows("#banners", /high.wav/);
  harness.writeTone("high.wav", 1000, 1);
  await shows("#banners", /^$/);
  await shows(".wave", /1.00 s/);
});

test("a line that 300 loops crowd out is named with the reason, also once it has ended", async (t) => {
  const loops = Array.from({ length: 300 }, () => ({
    do: "play",
    sound: "low.wav",
    loop: true,
    priority: 1,
    volume: 0.002,
  }));
  const { shows, call } = await sitting(t, {
    resampler: "linear",
    // Slowed, it lasts until it is stopped.
    sounds: { line: { files: "high.wav", bus: "voice", pitch: 0.02 } },
    events: loops,
  });
  await shows("#voice-counts", /256 mixed/);
  await call("play", { sound: "line" });
  await shows("#voices", /^line\s+voice\s+0.0\s+crowded out/);
  await call("stop", { sound: "line" });
  await shows("#voices", /^low.wav/);
  await shows("#incidents", /crowded out\s+line[^]*all 256 places/);
});

test("25 steals a second flush out nothing, and a broken file's notice stays", async (t) => {
  const shots = Array.from({ length: 3000 }, (_, i) => ({ at: 0.5 + i / 25, do: "play", sound: "shot" }));
  const scene = {
    sounds: { shot: { files: "low.wav", maxInstances: 1 }, bell: { files: "high.wav", cooldown: 600 } },
    events: [{ at: 0.1, do: "play", sound: "bell" }, { at: 0.25, do: "play", sound: "bell" }, ...shots],
  };
  const harness = await sitting(t, scene, "--watch");
  const { page, control, shows, call } = harness;
  harness.write("mix.json", "{ oops");
  await shows("#incidents", /stolen\s+shot\s+×(\d{3}|[6-9]\d)/);
  await shows("#banners", /mix.json: line 1/);
  await control("Kind of trouble to show").selectOption("rejected");
  await shows("#incidents", /^rejected\s+bell\s+(×\d+\s+)?scene \d:\d\d\.\d\s/);
  assert.equal(await page.locator("#incidents li").count(), 1);
  // A second pass counts from its own start.
  const { frame: restarted, rate } = await call("state");
  await page.click("#play");
  await eventually(async () => {
    const { incidents } = await call("state");
    const { frame, sceneTime } = incidents.find((/** @type {any} */ each) => each.sound === "bell");
    assert.ok(sceneTime > 0.09 && frame - sceneTime * rate >= restarted);
  });
  harness.write("mix.json", JSON.stringify(scene));
  await shows("#banners", /^$/);
});

test("a watched scene's events reload, and its errors show", async (t) => {
  /** @param {string} name @param {object[]} more */
  const scene = (name, ...more) =>
    JSON.stringify({
      sounds: { [name]: { files: "high.wav", maxInstances: 0 } },
      duration: 600,
      events: [{ do: "play", sound: name, loop: true }, ...more],
    });
  const harness = await sitting(t, scene("hum"), "--watch");
  const { page, reads, shows } = harness;
  await shows("#voices", /hum/);
  harness.write("mix.json", scene("drone", { do: "play", sound: "low.wav", bus: "ui", loop: true }));
  await reads("ui", "rms", toneDb);
  await shows("#voices", /drone/);
  await page.click("#stop");
  await reads("sfx", "rms", -Infinity);
  await page.click("#play");
  await reads("sfx", "rms", toneDb);
  assert.doesNotMatch(await page.innerText("#incidents"), /failed|warning/);
  harness.write("mix.json", scene("drone", { do: "play", sound: "later.wav", bus: "voice", loop: true }));
  await shows("#banners", /The scene cannot play: .*later.wav/);
  await shows("#sounds", /later.wav/);
  harness.writeTone("later.wav", 500);
  await page.click("#play");
  await reads("voice", "rms", toneDb);
  await shows("#banners", /^$/);
});

test("a command that is suspended or gone cuts the page off, and it says what to do", async (t) => {
  const harness = await sitting(t, {});
  const { page, type, shows, save } = harness;
  await type("sfx volume value", "-6");
  await save();
  harness.signal("SIGSTOP");
  await type("ui volume value", "-6");
  await shows("#cut-off", /suspended[^]*last edit may not have arrived/);
  await shows("#saved", /^$/);
  assert.equal(await page.locator("main").getAttribute("inert"), "");
  harness.signal("SIGCONT");
  await page.locator("#cut-off").waitFor({ state: "hidden" });
  await harness.interrupt();
  await shows("#cut-off", /has ended. Start it again/);
  await harness.start("mix.json", "--port", new URL(harness.url).port);
  await shows("#cut-off", /new address/);
  await page.reload();
  await shows("body", /^This address is out of date/i);
});

test("Find matches files and buses too, and says when nothing does", async (t) => {
  const { page, shows } = await sitting(t, {
    sounds: { step: { files: ["low.wav", "high.wav"] }, blip: { files: "low.wav", bus: "ui" } },
  });
  for (const [wanted, found] of Object.entries({ HIGH: "step", ui: "blip" })) {
    await page.fill("#find", wanted);
    await shows("#sounds", new RegExp(found));
    assert.equal(await page.locator("#sounds li").count(), 1);
  }
  await page.fill("#find", "zebra");
  const said = await page
    .locator("#sounds")
    .evaluate((node) => globalThis.getComputedStyle(node, "::before").content);
  assert.match(said, /No sound, file or bus matches/);
});
