// A list of rows of one height, of which only those in sight exist.
import { html, setAttribute } from "./dom.js";

const spareRows = 3;

/**
 * @template Item
 * @param {HTMLElement} list It scrolls. @param {number} height Of a row, in pixels.
 * @param {(item: Item) => string} keyOf A row is built anew when this changes.
 * @param {(item: Item) => {node: HTMLElement, show: (item: Item) => void}} build
 */
export function windowed(list, height, keyOf, build) {
  const inside = list.appendChild(html("ul", { class: "window" }));
  /** @type {Map<string, ReturnType<typeof build>>} */
  let rows = new Map();
  /** @type {Item[]} */
  let items = [];
  // Kept from events, since asking for them would force a layout.
  let [top, room] = [0, 0];

  /** @param {Item[]} next */
  const show = (next = items) => {
    items = next;
    setAttribute(list, "data-none", items.length === 0 ? "" : null);
    inside.style.height = `${items.length * height}px`;
    const first = Math.max(Math.floor(Math.min(top, items.length * height - room) / height) - spareRows, 0);
    const shown = room > 0 ? items.slice(first, first + Math.ceil(room / height) + 2 * spareRows) : [];
    const before = rows;
    rows = new Map(shown.map((item) => [keyOf(item), before.get(keyOf(item)) ?? build(item)]));
    for (const [key, { node }] of before) if (!rows.has(key)) node.remove();
    [...rows.values()].forEach((row, i) => {
      if (inside.children[i] !== row.node) inside.insertBefore(row.node, inside.children[i] ?? null);
      Object.assign(row.node.style, { top: `${(first + i) * height}px`, height: `${height}px` });
      row.show(shown[i]);
    });
  };
  const measure = () => {
    [top, room] = [list.scrollTop, list.clientHeight];
    show();
  };
  list.addEventListener("scroll", measure);
  new ResizeObserver(measure).observe(list);

  /** @param {(item: Item) => boolean} wanted */
  const reveal = (wanted) => {
    const at = items.findIndex(wanted) * height;
    if (at < 0 || (at >= top && at + height <= top + room)) return;
    list.scrollTop = at - (room - height) / 2;
    measure();
  };
  return { show, reveal };
}
