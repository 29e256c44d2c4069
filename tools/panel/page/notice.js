// Tells the user, for a few seconds, why something was refused or what was done.
import { call, reasonOf } from "./api.js";
import { button, byId, html } from "./dom.js";
import { sentence } from "./units.js";

const notice = byId("notice");
let timer = 0;

export const dismiss = () => notice.replaceChildren();

/** @param {string} text @param {"refusal" | "news"} [kind] */
export function tell(text, kind = "refusal") {
  notice.className = kind;
  notice.replaceChildren(html("span", {}, sentence(text)), button("×", dismiss, "Dismiss"));
  clearTimeout(timer);
  timer = window.setTimeout(dismiss, kind === "news" ? 4000 : 12000);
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
