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
 * A button that adds, moves or removes something. Another may then take its place, so the second click of a
 * double click and the repeats of a held key do nothing.
 * @param {string} text @param {() => void} act @param {string} [label]
 */
export function singleButton(text, act, label) {
  const node = button(text, () => {}, label);
  node.addEventListener("click", (event) => event.detail < 2 && act());
  node.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
  );
  return node;
}

/**
 * A name that gives up its middle when there is no room, since names that are alike differ at one end.
 * @param {string} name
 */
export function nameNode(name) {
  const letters = [...name];
  const cut = Math.max(letters.length - 7, 0);
  const parts = [letters.slice(0, cut), letters.slice(cut)].map((part) => html("span", {}, part.join("")));
  return html("span", { class: "name", title: name }, ...parts);
}

/**
 * The letter of a shortcut, which on a keyboard without Latin letters goes by the key's place.
 * @param {Partial<KeyboardEvent>} event One for a suggestion that is picked has no key.
 */
export const letterOf = ({ key = "", code = "" }) =>
  (/^[ -~]*$/.test(key) ? key : code.replace("Key", "")).toLowerCase();

/** @param {Element} node @param {string} name @param {string | null} value Null removes it. */
export function setAttribute(node, name, value) {
  if (node.getAttribute(name) === value) return;
  if (value === null) node.removeAttribute(name);
  else node.setAttribute(name, value);
}

/**
 * Leaves equal text alone, which keeps a selection and spares a screen reader.
 * @param {Node} node @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Gives a function that tells whether its argument differs from the last one's. */
export function changeDetector() {
  let last = "";
  return (/** @type {unknown} */ value) => last !== (last = JSON.stringify(value));
}

/** True while controls are being replaced, when one that loses the focus may no longer mean what it did. */
export let rebuilding = false;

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
  rebuilding = true;
  rebuild();
  rebuilding = false;
  if (!focused || place < 0) return;
  const now = controls();
  (now.find((node) => nameOf(node) === nameOf(focused)) ?? now[place] ?? now.at(-1))?.focus({
    preventScroll: true,
  });
}
