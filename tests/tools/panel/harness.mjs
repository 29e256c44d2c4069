// Runs `mixtide panel` with no sound device, and opens it in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** @type {typeof import("playwright-core")} */
const { chromium } = createRequire(new URL("../../../tools/panel/", import.meta.url))("playwright-core");

const patienceMs = Number(process.env.MIXTIDE_PATIENCE_MS ?? 45000);

/** The RMS of writeTone()'s sine, panned to the centre. */
export const toneDb = 20 * Math.log10(0.25);

/** @type {Promise<import("playwright-core").Browser> | undefined} All tests of a file share it. */
let browser;

export async function closeBrowser() {
  await (await browser)?.close();
}

/** @param {string} name */
function onPath(name) {
  const found = process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!found) throw new Error(`${name} is not on PATH`);
  return found;
}

/**
 * Repeats `check` until it no longer throws.
 * @param {() => unknown} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(40)) {
    try {
      return await check();
    } catch {
      // The last try, below, reports it.
    }
  }
  return check();
}

export class Harness {
  folder = mkdtempSync(join(tmpdir(), "mixtide-"));
  /** @type {string[]} Uncaught errors and breaches of the content security policy. */
  faults = [];
  #command = process.env.MIXTIDE_COMMAND ?? "mixtide";
  #environment = {
    ...process.env,
    ALSA_CONFIG_PATH: this.write("alsa.conf", "pcm.nocard { type hw; card 31 }\n"),
    JACK_DEFAULT_SERVER: basename(this.folder),
    JACK_NO_START_SERVER: "1",
    PULSE_SERVER: `unix:${join(this.folder, "socket")}`,
  };
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #panel;
  /** @type {import("playwright-core").Page} Once open() has made it. */
  page = /** @type {any} */ (undefined);
  url = "";

  /** @param {string} name @param {string | Buffer} content */
  write(name, content) {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /**
   * Writes a sine at half of full scale, as a mono WAV.
   * @param {string} name @param {number} hz
   */
  writeTone(name, hz, seconds = 4, level = 0.5) {
    const samples = Int16Array.from(
      { length: 48000 * seconds },
      (_, i) => 32768 * level * Math.sin((2 * Math.PI * hz * i) / 48000),
    );
    const header = Buffer.from("RIFF....WAVEfmt ....................data....");
    const words = { 4: 36 + samples.byteLength, 16: 16, 20: 0x10001, 24: 48000, 28: 96000, 32: 0x100002 };
    for (const [at, word] of Object.entries(words)) header.writeUInt32LE(word, Number(at));
    header.writeUInt32LE(samples.byteLength, 40);
    this.write(name, Buffer.concat([header, Buffer.from(samples.buffer)]));
  }

  /**
   * Throws unless it succeeds.
   * @param {string[]} words
   */
  run(...words) {
    execFileSync(this.#command, words, { cwd: this.folder, env: this.#environment, stdio: "pipe" });
  }

  /** @param {string[]} words What follows `mixtide panel`. */
  start(...words) {
    return this.launch(this.#command, ["panel", ...words]);
  }

  /** Starts a program that prints a panel's address. @param {string} program @param {string[]} words */
  async launch(program, words) {
    const panel = spawn(program, words, {
      cwd: this.folder,
      env: this.#environment,
      stdio: ["pipe", "pipe", "ignore"],
    });
    this.#panel = panel;
    const lines = createInterface(panel.stdout)[Symbol.asyncIterator]();
    this.url = (await lines.next()).value;
    if (!this.url) throw new Error(`${program} printed no address`);
    return lines;
  }

  /** Shows the panel that was last started. */
  async visit(viewport = { width: 1280, height: 720 }) {
    browser ??= chromium.launch({
      executablePath: onPath("chromium"),
      args: ["--disable-gpu"],
      ignoreDefaultArgs: ["--hide-scrollbars"],
    });
    const page = (this.page ??= await (await browser).newPage({ viewport }));
    page.setDefaultTimeout(patienceMs);
    page.on("pageerror", (error) => this.faults.push(error.stack ?? error.message));
    page.on(
      "console",
      (line) => /Content.Security|Trusted/.test(line.text()) && this.faults.push(line.text()),
    );
    await page.goto(this.url);
    await this.control("master strip").waitFor();
    return page;
  }

  /** @param {string} name */
  control = (name) => this.page.getByLabel(name, { exact: true });

  /** @param {string} selector @param {RegExp} text */
  shows = (selector, text) => eventually(async () => assert.match(await this.page.innerText(selector), text));

  /** @param {string} name @param {string} value */
  holds = (name, value) => eventually(async () => assert.equal(await this.control(name).inputValue(), value));

  /** @param {string} name @param {string} text */
  type = async (name, text) => {
    await this.control(name).fill(text);
    await this.page.keyboard.press("Enter");
  };

  /** @param {string} bus @param {string} readout @param {number} db */
  reads = (bus, readout, db) =>
    eventually(async () => {
      const text = await this.control(`${bus} strip`).locator(`.readout.${readout} b`).innerText();
      const shown = Number(text.replace("−", "-").replace("∞", "Infinity"));
      assert.ok(shown === db || Math.abs(shown - db) < 0.3, `${bus} ${readout} reads ${text}, not ${db}`);
    });

  /**
   * Calls a route as another client would.
   * @param {string} route @param {object} [body]
   * @returns {Promise<any>}
   */
  call = async (route, body) => {
    const options = body && { method: "POST", body: JSON.stringify(body) };
    return (await fetch(this.url.replace("/?", `/api/v1/${route}?`), options)).json();
  };

  /** Saves from the page, and gives what the file then holds. @param {string} name */
  save = async (name = "mix.json") => {
    await this.page.keyboard.press("Control+s");
    await this.shows("#saved", /^Saved/);
    this.run("check", name);
    return JSON.parse(this.read(name).replace(/\/\*.*?\*\//g, ""));
  };

  /** @param {string} text For the program's standard input. */
  tell(text) {
    this.#panel?.stdin?.write(text);
  }

  /** @param {NodeJS.Signals} signal */
  signal(signal) {
    this.#panel?.kill(signal);
  }

  /** Ends the command, by default as Ctrl-C does. @param {NodeJS.Signals} signal */
  async interrupt(signal = "SIGINT") {
    this.signal("SIGCONT");
    if (this.#panel?.kill(signal)) await once(this.#panel, "exit");
  }

  async close() {
    await this.page?.close();
    await this.interrupt();
    rmSync(this.folder, { recursive: true });
  }
}

/**
 * Opens the page on mix.json, beside the tones low.wav and high.wav. A fault in the page fails the test.
 * @param {import("node:test").TestContext} test @param {object | string} mix @param {string[]} flags
 */
export async function sitting(test, mix, ...flags) {
  const harness = new Harness();
  test.after(async () => {
    await harness.close();
    assert.deepEqual(harness.faults, []);
  });
  harness.writeTone("low.wav", 200);
  harness.writeTone("high.wav", 1000);
  harness.write("mix.json", typeof mix === "string" ? mix : JSON.stringify(mix));
  await harness.start("mix.json", ...flags);
  await harness.visit();
  return harness;
}
