// Runs `mixtide panel` with no sound device, and opens it in headless Chromium.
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

const patienceMs = 45000;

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
  #command = process.env.MIXTIDE_COMMAND ?? onPath("mixtide");
  #environment = {
    ...process.env,
    ALSA_CONFIG_PATH: this.write("alsa.conf", "pcm.nocard { type hw; card 31 }\n"),
    JACK_DEFAULT_SERVER: basename(this.folder),
    JACK_NO_START_SERVER: "1",
    PULSE_SERVER: `unix:${join(this.folder, "socket")}`,
  };
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #panel;
  /** @type {import("playwright-core").Browser | undefined} */
  #browser;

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
   * Writes four seconds of a sine at half of full scale, as a mono WAV.
   * @param {string} name @param {number} hz
   */
  writeTone(name, hz) {
    const samples = Int16Array.from(
      { length: 192000 },
      (_, i) => 16384 * Math.sin((2 * Math.PI * hz * i) / 48000),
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
  async open(...words) {
    const panel = spawn(this.#command, ["panel", ...words], {
      cwd: this.folder,
      env: this.#environment,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#panel = panel;
    const { value: url } = await createInterface(panel.stdout)[Symbol.asyncIterator]().next();
    if (!url) throw new Error("mixtide panel printed no address");
    this.#browser = await chromium.launch({ executablePath: onPath("chromium"), args: ["--disable-gpu"] });
    const page = await this.#browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(patienceMs);
    page.on("pageerror", (error) => this.faults.push(error.stack ?? error.message));
    page.on(
      "console",
      (line) => /Content.Security|Trusted/.test(line.text()) && this.faults.push(line.text()),
    );
    await page.goto(url);
    return page;
  }

  /** Ends the command as Ctrl-C does. */
  async interrupt() {
    if (this.#panel?.kill("SIGINT")) await once(this.#panel, "exit");
  }

  async close() {
    await this.#browser?.close();
    await this.interrupt();
    rmSync(this.folder, { recursive: true });
  }
}
