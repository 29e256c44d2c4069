// One bus's channel strip.
import { inputsFor, showDriven } from "./controls.js";
import { button, changeDetector, html, nameNode, setAttribute, setText } from "./dom.js";
import { driven } from "./driven.js";
import { rowNamed, scaleOf, tables } from "./parameters.js";
import { filterCurve } from "./plot.js";
import { clamp, dbText, floorDb, fromDb, hzText, toDb } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { Bus, BusSettings, Effect } from "./types.js" */

const peakHoldMs = 1500;
const reductionRangeDb = 24;

/** @param {Effect} effect */
function summary(effect) {
  switch (effect.type) {
    case "filter":
      return `${effect.filter} ${hzText(effect.frequency)}`;
    case "reverb":
      return `reverb ${Number(effect.seconds.toFixed(1))} s`;
    case "gain":
      return `gain ${dbText(fromDb(effect.gainDb))}`;
    default:
      return effect.type;
  }
}

/** @param {BusSettings} bus */
export function slotsOf(bus) {
  return [
    ...bus.effects.map((effect) => ["effect", summary(effect)]),
    ...bus.duck.map((rule) => ["duck", `↓ ${rule.trigger}`]),
    ...bus.sends.map((send) => ["send", `→ ${send.to}`]),
  ];
}

/** @param {string} kind @param {string} text @param {string} title */
function readout(kind, text, title) {
  const value = html("b");
  return { value, node: html("div", { class: `readout ${kind}`, title }, html("span", {}, text), value) };
}

/** @param {string} name */
function meters(name) {
  const level = html("div", { class: "level" });
  Object.assign(level, { role: "meter", ariaLabel: `${name} level`, ariaValueMin: floorDb, ariaValueMax: 0 });
  const peak = readout("peak", "Peak", "Highest recent peak, in dB");
  const rms = readout("rms", "RMS", "RMS level, in dB");
  const duck = readout("duck", "Duck", "Duck gain, in dB");
  const reduction = readout("reduction", "Comp", "Compressor gain reduction, in dB");
  let held = { peak: 0, at: 0 };
  /** @param {number} share */
  const percent = (share) => `${(clamp(share, 0, 1) * 100).toFixed(1)}%`;

  /** @param {Bus["meter"]} meter @param {boolean} figures */
  const show = (meter, figures) => {
    const now = performance.now();
    if (meter.peak >= held.peak || now - held.at > peakHoldMs) held = { peak: meter.peak, at: now };
    for (const [kind, gain] of Object.entries({ rms: meter.rms, peak: meter.peak, hold: held.peak }))
      level.style.setProperty(`--${kind}`, percent(toDb(gain) / floorDb));
    if (!figures) return;
    setAttribute(level, "aria-valuenow", clamp(toDb(meter.rms), floorDb, 0).toFixed(0));
    setText(peak.value, dbText(held.peak));
    peak.node.classList.toggle("over", held.peak > 1);
    setText(rms.value, dbText(meter.rms));
    setText(duck.value, dbText(meter.duckGain));
    duck.node.style.setProperty("--share", percent(-toDb(meter.duckGain) / reductionRangeDb));
    setText(reduction.value, dbText(fromDb(-meter.reductionDb)));
    reduction.node.style.setProperty("--share", percent(meter.reductionDb / reductionRangeDb));
  };
  return { level, above: [duck.node, reduction.node], below: [peak.node, rms.node], show };
}

/** @param {Mix} mix @param {string} name */
export function strip(mix, name) {
  const bus = () => mix.bus(name);
  const asked = () => (mix.settled() && mix.askedBus(name)) || bus();
  const edit = (/** @type {object} */ change) => mix.edit("buses", name, change);
  const fader = inputsFor(`${name} volume`, scaleOf(rowNamed(tables.bus, "volume")), {
    read: () => bus().volume,
    write: (volume) => edit({ volume }),
    mark: () => driven(mix, { bus: name, key: "volume" }, asked().volume),
  });
  const muting = {
    read: () => bus().muted,
    write: () => edit({ muted: !bus().muted }),
    mark: () => asked().muted,
  };
  const mute = button("M", muting.write, `Mute ${name}`);
  const release = button("Held", () => mix.command("release", { bus: name }), `Release ${name}`);
  release.className = "held";
  release.title = "Your edits hold against the scene and the game. Click to let go";
  const meter = meters(name);
  const curve = filterCurve(`${name} filter curve`, false, tables.rate);
  const slots = html("span", { class: "slots" });
  const open = button("", () => mix.select("buses", name), `Edit ${name}`);
  open.className = "rack";
  open.dataset.selects = "";
  open.append(curve.node, slots);
  const marks = [0, 10, 20, 30, 40, 50, "∞"].map((mark) => html("small", {}, `${mark}`));
  const words = name.split(/(?<=[_./-])|(?<=[a-z])(?=[A-Z])/).flatMap((word) => [word, html("wbr")]);

  const node = html(
    "div",
    { class: "strip", role: "group", "aria-label": `${name} strip` },
    open,
    ...meter.above,
    html(
      "div",
      { class: "fader" },
      fader.track,
      html("div", { class: "marks", "aria-hidden": "true" }, ...marks),
      meter.level,
    ),
    ...meter.below,
    html("div", { class: "foot" }, fader.box, mute),
    html("h3", { title: name }, html("span", {}, ...words)),
    release,
  );
  node.addEventListener("click", () => mix.select("buses", name));
  fader.range.addEventListener("dblclick", () => edit({ volume: 1 }));

  /** @type {BusSettings | undefined} */
  let drawn;
  const slotsDiffer = changeDetector();
  const refresh = () => {
    const now = bus();
    fader.refresh();
    setAttribute(mute, "aria-pressed", String(now.muted));
    showDriven(mute, muting, (muted) => (muted ? "muted" : "not muted"));
    setAttribute(release, "hidden", mix.state.held.some((held) => held.name === name) ? null : "");
    setAttribute(open, "aria-pressed", String(mix.isSelected("buses", name)));
    node.classList.toggle("selected", mix.isSelected("buses", name));
    node.classList.toggle("foreign", !mix.get("buses", name));
    if (drawn === (drawn = now)) return;
    curve.show(now.effects.filter((effect) => effect.type === "filter"));
    const entries = slotsOf(now);
    if (!slotsDiffer(entries)) return;
    if (entries.length > 4) entries.splice(3, Infinity, ["more", `${entries.length - 3} more`]);
    slots.replaceChildren(...entries.map(([kind, text]) => html("span", { class: kind }, nameNode(text))));
  };
  return { node, refresh, showMeter: meter.show };
}
