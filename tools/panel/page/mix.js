// The page's copy of the document, and of the engine's state. An edit shows at once, and is sent in order
// behind the scenes.
import { call, reasonOf, Refusal } from "./api.js";
import { gesture } from "./gesture.js";
import { tell } from "./notice.js";

/** @import { Bus, BusSettings, Entry, Key, Part, State } from "./types.js" */

/** @typedef {Key & {from: unknown, value: unknown, gesture: string}} Edit */

/** For this long after an edit, the engine's state may still be from before it. */
const settleMs = 300;

export class Mix {
  /** @type {State} The latest. Nothing is drawn before there is one. */
  state = /** @type {any} */ (undefined);
  /** Where the paths that the page shows start from. */
  folder = "";
  /** @type {Key} What the editor shows. */
  selected = { part: "buses", name: "master" };
  /** Rises whenever the document's entries change here. */
  version = 0;
  /** Whether an edit has failed to reach the panel since that last answered. */
  lostEdit = false;
  /** Redraws the page. */
  changed = () => {};
  /** Brings what is selected into view. */
  reveal = () => {};

  /** @type {Record<Part, Map<string, any>>} As the panel has them. */
  #entries = {
    buses: new Map(),
    sounds: new Map(),
    parameters: new Map(),
    links: new Map(),
    snapshots: new Map(),
  };
  /** @type {Map<string, Bus>} */
  #live = new Map();
  #revision = 0;
  /** @type {Edit[]} Those that #entries does not hold yet. The first may be on its way. */
  #edits = [];
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;
  #editedAt = 0;

  /** @param {Part} part @param {string} [name] */
  get(part, name = "") {
    const edit = this.#edits.findLast((each) => each.part === part && each.name === name);
    return edit ? edit.value : this.#entries[part].get(name);
  }

  /** @param {Part} part */
  names(part) {
    return [...this.#entries[part].keys()];
  }

  /** The document's buses in the order of their file, and then the game's own. */
  busNames() {
    const all = new Set([...this.state.busOrder, ...this.#live.keys(), ...this.names("buses")]);
    return [...all].filter((name) => this.#live.has(name) || this.#entries.buses.has(name));
  }

  /**
   * A bus that only the game has shows as it would be if it were added to the document.
   * @param {string} name
   * @returns {BusSettings}
   */
  bus(name) {
    const { parent } = this.#live.get(name) ?? { parent: "master" };
    return (
      this.get("buses", name) ?? { name, parent, volume: 1, muted: false, effects: [], duck: [], sends: [] }
    );
  }

  /** @param {string} name */
  liveBus(name) {
    return this.#live.get(name);
  }

  /**
   * The bus as the game or a scene has it, or would have it if it were not held.
   * @param {string} name
   * @returns {BusSettings | undefined}
   */
  askedBus(name) {
    const held = this.state.held.find((bus) => bus.name === name);
    return held ?? this.#live.get(name);
  }

  /** Whether the engine's state can be compared with the document. */
  settled() {
    return (
      this.#waiting === 0 &&
      this.state.revision === this.#revision &&
      performance.now() - this.#editedAt > settleMs
    );
  }

  /** Whether something is on its way to the panel. */
  busy() {
    return this.#edits.length > 0;
  }

  /** @param {Key} key */
  has({ part, name }) {
    return (
      this.get(part, name) !== undefined ||
      (part === "buses" && this.#live.has(name)) ||
      (part === "parameters" && name === "distance")
    );
  }

  /** @param {Part} part @param {string} name */
  isSelected(part, name) {
    return this.selected.part === part && this.selected.name === name;
  }

  /** @param {Part} part @param {string} name */
  select(part, name) {
    if (!this.has({ part, name }) || part === "links") return;
    this.selected = { part, name };
    this.changed();
    this.reveal();
  }

  /** @param {State} state */
  async receive(state) {
    const first = !this.state;
    if (first) await this.#fetch();
    this.state = state;
    this.#live = new Map(state.buses.map((bus) => [bus.name, bus]));
    if (state.revision > this.#revision && this.#waiting === 0) this.#enqueue(async () => {});
    this.#redraw();
  }

  /**
   * Changes some keys of an entry. Those that are undefined are taken out.
   * @param {Part} part @param {string} name @param {object} change
   */
  edit(part, name, change) {
    const from = part === "buses" ? this.bus(name) : this.get(part, name);
    // A box that is being typed in commits as it goes, which it does with its entry.
    if (this.has({ part, name })) this.replace(part, name, { ...from, ...change }, from);
  }

  /**
   * The panel merges the difference between `from` and `value`, so what has changed meanwhile stays.
   * @param {Part} part @param {string} name @param {object} value
   */
  replace(part, name, value, from = this.get(part, name) ?? null) {
    const edit = { part, name, from, value, gesture: gesture() };
    const last = this.#edits.length > 1 ? this.#edits.at(-1) : undefined;
    if (edit.gesture && last?.gesture === edit.gesture && last.part === part && last.name === name) {
      last.value = value;
    } else {
      this.#edits.push(edit);
      this.#enqueue(async () => this.#edits.includes(edit) && call("change", edit), edit);
    }
    ++this.version;
    this.changed();
  }

  /**
   * Adds an entry, and selects it.
   * @param {Part} part @param {string} name @param {object} value
   */
  async add(part, name, value) {
    const added = await this.command("change", { part, name, value, from: null });
    if (added) this.select(part, name);
    return added;
  }

  /**
   * Posts to a route once the edits so far have been, and tells whether that worked.
   * @param {string} route @param {object} [body] @param {(answer: any) => void} [then] Runs before the page is redrawn.
   */
  command(route, body = {}, then) {
    return this.#enqueue(() => call(route, body), undefined, then);
  }

  /** Drops the edits that have not been answered, since the panel has stopped answering. */
  abandon() {
    this.lostEdit ||= this.busy();
    this.#edits = [];
    ++this.version;
  }

  /** @param {() => Promise<unknown>} send @param {Edit} [edit] @param {(answer: any) => void} [then] */
  #enqueue(send, edit, then) {
    ++this.#waiting;
    const run = async () => {
      /** @param {unknown} error */
      const fail = (error) => {
        if (error instanceof Refusal && error.status !== 503) tell(reasonOf(error));
        else this.lostEdit ||= edit !== undefined;
        return false;
      };
      const answer = await send().catch(fail);
      await this.#fetch().catch(() => {});
      this.#edits = this.#edits.filter((other) => other !== edit);
      this.#editedAt = performance.now();
      ++this.version;
      --this.#waiting;
      if (answer) then?.(answer);
      this.#redraw();
      return Boolean(answer);
    };
    const result = this.#queue.then(run);
    this.#queue = result.catch(reportError);
    return result;
  }

  async #fetch() {
    /** @type {{revision: number, folder: string, entries: Entry[]}} */
    const { revision, folder, entries } = await call("document", undefined, { since: `${this.#revision}` });
    for (const { part, name, value } of entries) {
      if (value === null) this.#entries[part].delete(name);
      else this.#entries[part].set(name, value);
    }
    this.#revision = revision;
    this.folder = folder;
    ++this.version;
  }

  #redraw() {
    if (!this.has(this.selected)) this.selected = { part: "buses", name: "master" };
    this.changed();
  }
}
