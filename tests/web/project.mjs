// A new project that has installed the packed package, its servers, and headless Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { native, root } from "./signals.mjs";

const require = createRequire(join(root, "io/web/"));
/** @type {typeof import("playwright-core")} */
const { chromium } = require("playwright-core");
/** @type {typeof import("vite")} */
const vite = await import(require.resolve("vite"));

const isolation = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
/** @type {Record<string, string>} */
const types = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
};
const testPage = `<!doctype html><link rel="icon" href="data:,">
<script type="importmap">{"imports": {"mixtide": "./node_modules/mixtide/src/index.js"}}</script>
<script type="module">import * as kit from "./page.mjs"; globalThis.kit = kit;</script>`;

export class Project {
  folder = mkdtempSync(join(tmpdir(), "mixtide-"));
  /** @type {string[]} Uncaught errors. */
  faults = [];
  /** @type {(() => unknown)[]} */
  #closers = [];
  /** @type {import("playwright-core").Browser | undefined} */
  #browser;
  /** @type {string | undefined} */
  #address;
  #profile = mkdtempSync(join(tmpdir(), "mixtide-"));
  #built = false;

  constructor() {
    cpSync(join(root, "io/web/example"), this.folder, { recursive: true });
    cpSync(join(root, "tests/web/page.mjs"), join(this.folder, "page.mjs"));
    this.write("test.html", testPage);
    this.write("package.json", `{"private": true, "type": "module"}`);
    const tarball = join(root, `build/web/mixtide-${require("./package.json").version}.tgz`);
    execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball], { cwd: this.folder });
    native(this.folder, "demo", "--export", "public/demo");
  }

  /** @param {string} name @param {string | Buffer} content */
  write(name, content) {
    writeFileSync(join(this.folder, name), content);
  }

  /** Gives the server's address. @param {"plain" | "dev" | "built"} kind */
  async serve(kind, isolated = false) {
    if (kind === "plain") return this.#servePlainly();
    const server = { host: "127.0.0.1", port: 0, headers: isolated ? isolation : {} };
    const input = ["index.html", "test.html"].map((name) => join(this.folder, name));
    /** @type {import("vite").InlineConfig} */
    const config = {
      root: this.folder,
      logLevel: "warn",
      server,
      preview: server,
      build: { rollupOptions: { input } },
    };
    if (kind === "built" && !this.#built) this.#built = Boolean(await vite.build(config));
    const started =
      kind === "dev" ? await (await vite.createServer(config)).listen() : await vite.preview(config);
    this.#closers.push(() => started.close());
    return String(started.resolvedUrls?.local[0]);
  }

  async #servePlainly() {
    const server = createServer((request, response) => {
      const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
      if (path === "/cut.wav") return request.socket.destroy();
      const file = [join(this.folder, path), join(this.folder, "public", path)].find(
        (name) => existsSync(name) && statSync(name).isFile(),
      );
      response.writeHead(file ? 200 : 404, {
        "Content-Type": types[extname(path)] ?? "application/octet-stream",
      });
      return response.end(file && readFileSync(file));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    this.#closers.push(() => server.close());
    return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
  }

  /** Gives its address. A browser that Playwright had launched could not be left alone. */
  async #launch() {
    const flags =
      `headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync disable-extensions
      disable-component-update mute-audio remote-debugging-port=0 autoplay-policy=document-user-activation-required`
        .split(/\s+/)
        .concat(`user-data-dir=${this.#profile}`, process.getuid?.() === 0 ? "no-sandbox" : []);
    const child = spawn("chromium", [...flags.map((flag) => `--${flag}`), "about:blank"], {
      stdio: ["ignore", "ignore", "pipe"],
    });
    // The test runner ends a file that takes too long with a signal.
    process.once("SIGTERM", () => process.exit(1)).once("exit", () => child.kill());
    const exited = once(child, "close");
    this.#closers.unshift(() => child.kill() && exited);
    for await (const line of createInterface(child.stderr)) {
      const address = line.match(/DevTools listening on (.*)/)?.[1];
      if (!address) continue;
      child.stderr.resume();
      return address;
    }
    throw new Error("chromium did not start");
  }

  /** Opens a tab in front of the others. @param {string} url */
  async open(url) {
    this.#address ??= await this.#launch();
    this.#browser ??= await chromium.connectOverCDP(this.#address);
    const page = await this.#browser.contexts()[0].newPage();
    page.setDefaultTimeout(60000);
    page.on("pageerror", (error) => this.faults.push(error.stack ?? error.message));
    await page.goto(url);
    return page;
  }

  /**
   * Hides a page behind another tab, and gives it anew. Playwright keeps all that it watches visible, so it leaves.
   * @param {import("playwright-core").Page} page @param {number} seconds
   */
  async hide(page, seconds) {
    const url = page.url();
    await this.open("about:blank");
    await this.#browser?.close();
    await sleep(1000 * seconds);
    this.#browser = await chromium.connectOverCDP(String(this.#address));
    const found = this.#browser
      .contexts()[0]
      .pages()
      .find((tab) => tab.url() === url);
    if (!found) throw new Error(`${url} has gone`);
    return found;
  }

  /** Opens the test page, and gives a handle on page.mjs in it. @param {string} address */
  async openKit(address) {
    const page = await this.open(`${address}test.html`);
    const kit = await page.waitForFunction(
      () => /** @type {typeof import("./page.mjs")} */ (Reflect.get(globalThis, "kit")),
    );
    return { page, kit };
  }

  async close() {
    for (const close of this.#closers) await close();
    for (const folder of [this.folder, this.#profile]) rmSync(folder, { recursive: true, maxRetries: 5 });
  }
}

/** @param {string} text From `packed`. */
export const unpacked = (text) => new Float32Array(Uint8Array.from(Buffer.from(text, "base64")).buffer);
