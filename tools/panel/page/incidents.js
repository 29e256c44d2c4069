// Trouble: steals, rejections, failures and warnings.
import { byId, changeDetector, html, nameNode, setText } from "./dom.js";
import { baseName, clockText, wordsOf } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { Incident } from "./types.js" */

/** @param {Incident} incident */
const kindOf = ({ kind, outcome }) => outcome ?? wordsOf(kind);

/** @param {Incident} first */
function incidentRow(first) {
  const [count, time, message] = [html("span", { class: "count" }), html("small"), html("p")];
  const tag = html("span", { class: `tag ${first.outcome ?? first.kind}` }, kindOf(first));
  const node = html("li", {}, tag, nameNode(baseName(first.sound ?? "")), count, time, message);
  /** @param {Incident} incident @param {number} rate */
  const show = (incident, rate) => {
    setText(count, incident.count > 1 ? `×${incident.count}` : "");
    const { sceneTime } = incident;
    setText(
      time,
      sceneTime === undefined ? clockText(incident.frame / rate) : `scene ${clockText(sceneTime)}`,
    );
    setText(message, incident.message);
  };
  return { node, show };
}

/** Gives the function that brings the list up to date. @param {Mix} mix */
export function incidentList(mix) {
  const list = byId("incidents");
  const kind = byId("incident-kind", HTMLSelectElement);
  const [kindsDiffer, orderDiffers] = [changeDetector(), changeDetector()];
  /** @type {Map<string, ReturnType<typeof incidentRow>>} */
  let rows = new Map();

  return () => {
    const { incidents, counts, rate } = mix.state;
    setText(byId("incident-counts"), `${counts.stolen} stolen · ${counts.rejected} rejected`);

    const chosen = kind.value;
    const kinds = [...new Set(incidents.map(kindOf))].sort();
    if (kindsDiffer(kinds))
      kind.replaceChildren(
        new Option("all", ""),
        ...kinds.map((each) => new Option(each, each, false, each === chosen)),
      );
    const before = rows;
    rows = new Map();
    for (const incident of incidents.filter((each) => !chosen || kindOf(each) === chosen)) {
      const key = JSON.stringify([kindOf(incident), incident.sound, incident.reason ?? incident.message]);
      const row = before.get(key) ?? incidentRow(incident);
      rows.set(key, row);
      row.show(incident, rate);
    }
    if (orderDiffers([...rows.keys()]))
      list.replaceChildren(...Array.from(rows.values(), ({ node }) => node));
  };
}
