// The row of strips, under bars that show which bus holds which.
import { byId, changeDetector, html, keepingFocus } from "./dom.js";
import { strip } from "./strip.js";

/** @import { Mix } from "./mix.js" */

const colours = ["#b794f6", "#4fd1c5", "#63b3ed", "#f6ad55", "#f687b3", "#9ae66e", "#ecd05b"];
const masterColour = "#cbd5e0";

/**
 * The buses depth first, each with the number of strips that it and those under it take.
 * @param {(string | undefined)[][]} tree Each bus with its parent.
 */
function layOut(tree) {
  /** @type {{name: string, depth: number, width: number, colour: string}[]} */
  const places = [];
  /** @param {string} name @param {number} depth @param {string} colour */
  const visit = (name, depth, colour) => {
    const place = { name, depth, width: 0, colour };
    const first = places.push(place) - 1;
    tree
      .filter(([, parent]) => parent === name)
      .forEach(([bus = ""], i) => visit(bus, depth + 1, depth === 0 ? colours[i % colours.length] : colour));
    place.width = places.length - first;
  };
  visit("master", 0, masterColour);
  return places;
}

/** @param {Mix} mix */
function busForm(mix) {
  const name = byId("bus-name", HTMLInputElement);
  const parent = byId("bus-parent", HTMLSelectElement);
  byId("add-bus").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await mix.add("buses", name.value.trim(), { parent: parent.value })) name.value = "";
  });
  return parent;
}

/** Only the strips in sight are kept up to date. @param {Mix} mix */
export function stripRow(mix) {
  const node = byId("strips");
  const parents = busForm(mix);
  /** @type {Map<string, ReturnType<typeof strip>>} */
  const strips = new Map();
  /** @type {WeakSet<Element>} */
  const unseen = new WeakSet();
  const watcher = new IntersectionObserver(
    (entries) =>
      entries.forEach(({ target, isIntersecting }) =>
        isIntersecting ? unseen.delete(target) : unseen.add(target),
      ),
    { root: node, rootMargin: "0px 120px" },
  );
  const treeDiffers = changeDetector();

  /** @param {(string | undefined)[][]} tree */
  const arrange = (tree) => {
    const places = layOut(tree);
    // A bus that has been moved under its own child is out of the tree, until the panel has refused that.
    if (places.length < tree.length) return;
    const names = places.map(({ name }) => name);
    for (const [name, view] of strips) {
      if (!names.includes(name) && strips.delete(name)) watcher.unobserve(view.node);
    }
    const rows = Math.max(...places.map((place) => place.depth));
    const { scrollLeft } = node;
    node.replaceChildren();
    places.forEach(({ name, depth, width, colour }, column) => {
      const view = strips.get(name) ?? strip(mix, name);
      strips.set(name, view);
      view.node.style.gridArea = `${rows + 1} / ${column + 1}`;
      view.node.style.setProperty("--colour", colour);
      watcher.observe(node.appendChild(view.node));
      if (width === 1) return;
      const bar = node.appendChild(html("div", { class: "branch" }, html("span", {}, name)));
      bar.style.gridArea = `${depth + 1} / ${column + 1} / auto / span ${width}`;
      bar.style.setProperty("--colour", colour);
    });
    node.style.gridTemplateRows = `repeat(${rows}, auto) minmax(0, 1fr)`;
    node.scrollLeft = scrollLeft;
    // Every name gets as many lines as the longest needs, so that the faders stay level.
    node.classList.add("measuring");
    const lines = Array.from(node.querySelectorAll("h3 span"), (text) => text.clientHeight);
    node.style.setProperty("--name-height", `${Math.max(...lines)}px`);
    node.classList.remove("measuring");
    const chosen = parents.value;
    parents.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
  };

  return {
    show() {
      const tree = mix.busNames().map((name) => [name, mix.bus(name).parent]);
      if (treeDiffers(tree)) keepingFocus(node, () => arrange(tree));
      for (const view of strips.values()) {
        if (!unseen.has(view.node) || view.node.classList.contains("selected")) view.refresh();
      }
      const { part, name } = mix.selected;
      const selected = part === "buses" ? strips.get(name) : undefined;
      selected?.refresh();
      byId("editor").style.setProperty(
        "--colour",
        selected?.node.style.getPropertyValue("--colour") ?? "var(--accent)",
      );
    },
    /** @param {boolean} figures */
    showMeters(figures) {
      for (const [name, view] of strips) {
        const live = mix.liveBus(name);
        if (live && !unseen.has(view.node)) view.showMeter(live.meter, figures);
      }
    },
    reveal: () => node.querySelector(".selected")?.scrollIntoView({ block: "nearest", inline: "nearest" }),
  };
}
