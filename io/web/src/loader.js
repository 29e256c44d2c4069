import { Tickets } from "./tickets.js";

/** The page's end of the worker. */
export class Loader {
  // Bundlers look for exactly this expression.
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module", name: "mixtide-loader" });
  #tickets = new Tickets();
  /** @type {(message: string) => void} Hears what is wrong with files that still play. */
  onWarning = () => {};

  constructor() {
    this.#worker.onmessage = ({ data }) =>
      data.warning ? this.onWarning(data.warning) : this.#tickets.settle(data);
    this.#worker.onerror = ({ message }) =>
      this.#tickets.end(message ?? "Mixtide's worker.js could not be loaded");
  }

  /**
   * @param {WebAssembly.Module} module
   * @returns {Promise<MessagePort>} The port on which it serves the worklet.
   */
  async start(module) {
    const { port1: worklet, port2 } = new MessageChannel();
    await this.#tickets.issue((ticket) => this.#worker.postMessage({ ticket, module, worklet }, [worklet]));
    return port2;
  }

  /**
   * @param {string | URL} file @param {string} root
   * @returns {Promise<{mix: import("./schema.js").Mix, settings: import("./schema.js").Settings}>} With URLs for files.
   */
  async readMix(file, root) {
    const url = new URL(file, root).href;
    const base = /^(data|blob):/.test(url) ? new URL("mix.json", root).href : url;
    return this.#tickets.issue((ticket) => this.#worker.postMessage({ ticket, url, base }));
  }

  close() {
    this.#worker.terminate();
    this.#tickets.end("the engine has been closed");
  }
}
