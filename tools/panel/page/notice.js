// Tells the user why something was refused.
import { call, reasonOf } from "./api.js";
import { button, byId, html } from "./dom.js";

const notice = byId("notice");
let timer = 0;

/** @param {string} text */
export function tell(text) {
  const dismiss = () => notice.replaceChildren();
  notice.replaceChildren(html("span", {}, text), button("×", dismiss, "Dismiss"));
  clearTimeout(timer);
  timer = window.setTimeout(dismiss, 12000);
}

/**
 * Posts to a route, and shows the reason if that fails.
 * @param {string} route @param {object} body
 */
export async function command(route, body) {
  try {
    await call(route, body);
    return true;
  } catch (error) {
    tell(reasonOf(error));
    return false;
  }
}
