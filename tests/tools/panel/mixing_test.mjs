// One sitting at the panel, step by step, and then a render of what was saved.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { closeBrowser, eventually, sitting, toneDb } from "./harness.mjs";

after(closeBrowser);

const markup = '<img src="x" id="planted">';
const duckDb = 20 * Math.log10(0.3);

/** @param {string} bus @param {number} db */
const level = (bus, db) => ({ bus, from: 1, to: 2, rmsDb: [db - 0.1, db + 0.1] });

const comment = "/* A comment. */";
const scene = JSON.stringify({
  buses: [
    { name: "music", volume: 1 },
    { name: markup, parent: "sfx" },
  ],
  sounds: {
    line: { files: ["low.wav"], bus: "voice" },
    [markup]: { files: ["high.wav"], bus: markup, cooldown: 600 },
  },
  events: [
    { do: "play", sound: "high.wav", bus: "music", loop: true },
    { do: "play", sound: "line", loop: true },
    { do: "bus", name: "ui", volume: 0.5, at: 0.1 },
  ],
}).replace('"buses":[', '"buses":[' + comment);

test("a sitting at the panel", async (t) => {
  const harness = await sitting(t, scene);
  const { page, control, shows, reads, call: post } = harness;

  // Each step builds on the last, so the first failure ends the sitting.
  /** @param {string} name @param {() => Promise<void>} act */
  const step = (name, act) =>
    act().catch((cause) => Promise.reject(new Error(`${name}: ${cause.message}`, { cause })));

  let faderDb = 0;
  await step("the meters run with no sound device", async () => {
    await reads("music", "rms", toneDb);
    await reads("music", "peak", toneDb + 3);
    await shows("#link", /No sound device/);
    await shows("#voices", /line\s+voice\s+0.0\s+mixed\s+loop/);
  });

  await step("a fader is dragged, while the bus is changed from outside", async () => {
    const box = await control("music volume").boundingBox();
    assert.ok(box);
    await page.mouse.move(box.x + box.width / 2, box.y + 12);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width / 2, box.y + 22);
    const held = await control("music volume").inputValue();
    await reads("music", "rms", toneDb + Number(held));
    await post("edit", { buses: [{ name: "music", volume: 0.01 }] });
    await reads("music", "rms", toneDb - 40);
    assert.equal(await control("music volume").inputValue(), held);
    await page.mouse.move(box.x + box.width / 2, box.y + 32);
    await page.mouse.up();
    faderDb = Number(await control("music volume").inputValue());
    assert.ok(faderDb < Number(held) && faderDb > -20, `the fader is at ${faderDb}`);
    await reads("music", "rms", toneDb + faderDb);
  });

  await step("the keyboard works the fader and the mute", async () => {
    for (let i = 0; i < 4; ++i) await page.keyboard.press("ArrowDown");
    faderDb -= 2;
    await reads("music", "rms", toneDb + faderDb);
    for (const key of ["Tab", "Tab", "Space"]) await page.keyboard.press(key);
    await reads("music", "rms", -Infinity);
    await page.keyboard.press("Space");
  });

  await step("effects are added, set, reordered and removed", async () => {
    await control("Edit music").press("Enter");
    for (const kind of ["reverb", "gain", "filter"]) await control("Add an effect").selectOption(kind);
    await control("Remove reverb 1").press("Enter");
    await control("Move filter 2 earlier").press("Enter");
    const curve = control("filter 1 curve").locator(".trace");
    const before = await curve.getAttribute("d");
    // A lowpass's q is its gain at the cutoff.
    const values = { "filter 1 Frequency": "1000", "filter 1 Resonance": "-3", "gain 2 Gain": "-2" };
    for (const [name, value] of Object.entries(values)) {
      await control(`${name} value`).fill(value);
      await page.keyboard.press("Enter");
    }
    await reads("music", "rms", toneDb + faderDb - 5);
    assert.notEqual(await curve.getAttribute("d"), before);
  });

  await step("a duck rule is added", async () => {
    await control("Add a duck rule").selectOption("voice");
    await reads("music", "duck", duckDb);
    await reads("music", "rms", toneDb + faderDb - 5 + duckDb);
  });

  await step("a bus is added and sent to, and a cycle is refused", async () => {
    await page.getByLabel("New bus").fill("hall");
    await page.keyboard.press("Enter");
    await control("hall strip").waitFor();
    await control("Edit voice").click();
    await control("Add a send").selectOption("hall");
    await reads("hall", "rms", toneDb - 12.04);
    await control("Edit hall").click();
    await control("Parent").selectOption("voice");
    await shows("#notice", /routing cycle/);
    await eventually(async () => assert.equal(await control("Parent").inputValue(), "master"));
  });

  await step(
    "every kind of effect has a control for each number, and a bus can go while in use",
    async () => {
      await post("edit", { buses: [{ name: "cave" }, { name: "nook", parent: "cave" }] });
      await control("Edit cave").click();
      const tables = await post("parameters");
      for (const { type, parameters } of tables.effects.slice(1)) {
        await control("Add an effect").selectOption(type);
        if (parameters.some((/** @type {any} */ row) => row.key === "file"))
          await harness.type(`File of the new ${type}`, "low.wav");
        for (const { label, slider } of parameters)
          if (slider) await control(`${type} 1 ${label} value`).waitFor();
        await control(`Remove ${type} 1`).click();
      }
      await control("Add an effect").selectOption("gain");
      await control("gain 1 Gain value").fill("-3");
      await eventually(async () => {
        await post("edit", { buses: [{ name: "cave", remove: true }] });
        await control("cave strip").waitFor({ state: "detached", timeout: 2000 });
      });
      await shows("#editor h2", /master/);
      await control("Edit nook").click();
      assert.equal(await control("Parent").inputValue(), "master");
      await post("edit", { buses: [{ name: "nook", remove: true }] });
      await control("nook strip").waitFor({ state: "detached" });
      assert.equal(await control("cave strip").count(), 0);
    },
  );

  await step("sounds play from a waveform, and markup in a name stays text", async () => {
    const wave = control(`Play ${markup} from a point`);
    await wave.locator("svg").waitFor();
    await wave.click({ position: { x: 2, y: 9 } });
    await eventually(async () => assert.match((await wave.getAttribute("style")) ?? "", /--position/));
    for (let i = 0; i < 2; ++i) await control(`Play ${markup}`).click();
    await shows("#incidents", /rejected\s+<img[^]*cooldown/);
    await control(`Edit ${markup}`).first().click();
    assert.equal(await control(`${markup} strip`).locator("h3").textContent(), markup);
    assert.equal(await page.locator("#planted").count(), 0);
  });

  await step("Save keeps a comment", async () => {
    await page.keyboard.press("Control+s");
    await shows("#saved", /^Saved/);
    assert.ok(harness.read("mix.json").includes(comment));
  });

  await step("the scene stops and starts, and the page notices the end", async () => {
    await page.click("#stop");
    await reads("voice", "rms", -Infinity);
    await page.click("#play");
    await reads("voice", "rms", toneDb);
    await harness.interrupt();
    await shows("#link", /Cut off/);
  });

  await step("the saved file renders with the changes", async () => {
    const saved = JSON.parse(harness.read("mix.json").replace(comment, ""));
    assert.ok(!saved.buses.some((/** @type {{name: string}} */ bus) => bus.name === "ui"));
    const expect = [level("music", toneDb + faderDb - 5 + duckDb), level("hall", toneDb - 12.04)];
    harness.write("check.json", JSON.stringify({ ...saved, duration: 2, expect }));
    harness.run("render", "check.json", "-o", "out.wav");
    // The same expectations fail without the saved buses' changes.
    harness.write(
      "check.json",
      JSON.stringify({ ...saved, duration: 2, expect, buses: [{ name: "hall" }, { name: markup }] }),
    );
    assert.throws(() => harness.run("render", "check.json", "-o", "out.wav"), { status: 1 });
  });
});
