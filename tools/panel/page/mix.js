// The page's copy of the buses. An edit shows at once, and is sent in order behind the scenes.
import { command } from "./notice.js";

/** @import { Bus, BusSettings } from "./types.js" */

export class Mix {
  /** @type {Map<string, Bus>} In order of creation. */
  buses = new Map();
  rate = 48000;
  selected = "master";
  /** Redraws the page. */
  changed = () => {};

  /** @type {Map<string, Partial<BusSettings>>} */
  #queued = new Map();
  /** @type {Map<string, number>} When each bus's latest edit was answered; infinite until then. */
  #answered = new Map();
  /** @type {Promise<void>} */
  #sending = Promise.resolve();

  /** @param {string} name */
  bus(name) {
    const bus = this.buses.get(name);
    if (!bus) throw new Error(`there is no bus ${name}`);
    return bus;
  }

  /** @param {string} name */
  select(name) {
    this.selected = name;
    this.changed();
  }

  /**
   * Takes the engine's word for every bus, except one whose edit the engine may not have had yet.
   * @param {Bus[]} buses @param {number} asked When they were asked for, by performance.now().
   */
  receive(buses, asked) {
    const before = this.buses;
    this.buses = new Map();
    for (const bus of buses) {
      const own = before.get(bus.name);
      const outdated = (this.#answered.get(bus.name) ?? -1) >= asked;
      this.buses.set(bus.name, own && outdated ? { ...own, meter: bus.meter } : bus);
    }
    if (!this.buses.has(this.selected)) this.selected = "master";
    // The engine gives the children of a removed bus to its parent, whatever the page has asked for.
    for (const { name, parent } of buses) {
      if (!this.buses.has(this.bus(name).parent ?? name)) this.bus(name).parent = parent;
    }
  }

  /**
   * Edits made while one is under way go as one. If it is refused, the next receive() puts the bus right.
   * @param {string} name @param {Partial<BusSettings>} change
   */
  edit(name, change) {
    // A box that is being typed in commits as it goes, which it does with its bus.
    if (!this.buses.has(name)) return;
    Object.assign(this.bus(name), change);
    if (!this.#queued.has(name)) this.#sending = this.#sending.then(() => this.#send(name));
    this.#queued.set(name, { ...this.#queued.get(name), ...change });
    this.#answered.set(name, Infinity);
    this.changed();
  }

  /**
   * Changes one entry of one of a bus's lists.
   * @param {string} name @param {"effects" | "duck" | "sends"} list @param {number} index
   * @param {object | null} change Null removes the entry.
   */
  editEntry(name, list, index, change) {
    if (!this.buses.has(name)) return;
    const entries = this.bus(name)[list].map((entry, i) => (i === index ? { ...entry, ...change } : entry));
    this.edit(name, { [list]: entries.filter((_, i) => change !== null || i !== index) });
  }

  /** Resolves once the edits made so far have been answered. */
  settled() {
    return this.#sending;
  }

  /** @param {string} name */
  async #send(name) {
    const change = this.#queued.get(name);
    this.#queued.delete(name);
    // An edit would make a removed bus anew.
    if (this.buses.has(name)) await command("edit", { buses: [{ name, ...change }] });
    if (!this.#queued.has(name)) this.#answered.set(name, performance.now());
  }
}
