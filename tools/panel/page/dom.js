// Builds the page from nodes. Strings always become text, never markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} node @param {Attributes} attributes @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {HTMLElement} [E=HTMLElement]
 * @param {string} id @param {new () => E} [kind]
 */
export function byId(id, kind) {
  const node = document.getElementById(id);
  if (!(node instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {E} */ (node);
}

/** @param {string} text @param {() => void} act @param {string} [label] In place of a symbol. */
export function button(text, act, label) {
  const node = html("button", { type: "button", ...(label && { "aria-label": label, title: label }) }, text);
  node.addEventListener("click", act);
  return node;
}

/**
 * Leaves equal text alone, which keeps a selection and spares a screen reader.
 * @param {Node} node @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {HTMLSelectElement} select @param {string[]} names */
export function setOptions(select, names) {
  const chosen = select.value;
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

/** Gives a function that tells whether its argument differs from the last one's. */
export function changeDetector() {
  let last = "";
  return (/** @type {unknown} */ value) => last !== (last = JSON.stringify(value));
}

/**
 * Lets `rebuild` replace what is in `container`, and puts the focus back on the control that had it or, if
 * that has gone, on the one that stands in its place.
 * @param {HTMLElement} container @param {() => void} rebuild
 */
export function keepingFocus(container, rebuild) {
  const controls = () =>
    /** @type {HTMLElement[]} */ ([...container.querySelectorAll("button, input, select")]);
  const nameOf = (/** @type {Element} */ node) => node.getAttribute("aria-label") ?? node.textContent;
  const focused = document.activeElement;
  const place = controls().findIndex((node) => node === focused);
  rebuild();
  if (!focused || place < 0) return;
  const now = controls();
  (now.find((node) => nameOf(node) === nameOf(focused)) ?? now[place] ?? now.at(-1))?.focus();
}
