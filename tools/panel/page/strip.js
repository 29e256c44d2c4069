// One bus's channel strip.
import { asDb, inputsFor } from "./controls.js";
import { button, changeDetector, html, setText } from "./dom.js";
import { filterCurve } from "./plot.js";
import { clamp, dbText, floorDb, fromDb, hzText, toDb } from "./units.js";

/** @import { Mix } from "./mix.js" */
/** @import { Bus, Effect, View } from "./types.js" */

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

/** @param {Bus} bus */
function slotsOf(bus) {
  return [
    ...bus.effects.map((effect) => ["effect", summary(effect)]),
    ...bus.duck.map((rule) => ["duck", `↓ ${rule.trigger}`]),
    ...bus.sends.map((send) => ["send", `→ ${send.to}`]),
  ];
}

/** @param {HTMLElement} node @param {string} name @param {number} share */
function setShare(node, name, share) {
  node.style.setProperty(name, `${(clamp(share, 0, 1) * 100).toFixed(1)}%`);
}

/** @param {string} kind @param {string} text @param {string} title */
function readout(kind, text, title) {
  const value = html("b");
  return { value, node: html("div", { class: `readout ${kind}`, title }, html("span", {}, text), value) };
}

/** @param {string} name */
function meters(name) {
  const bar = (/** @type {string} */ kind) => html("i", { class: kind });
  const level = html("div", { class: "level" }, bar("peak"), bar("rms"), bar("hold"));
  Object.assign(level, { role: "meter", ariaLabel: `${name} level`, ariaValueMin: floorDb, ariaValueMax: 0 });
  const peak = readout("peak", "Peak", "Highest recent peak, in dB");
  const rms = readout("rms", "RMS", "RMS level, in dB");
  const duck = readout("duck", "Duck", "Duck gain, in dB");
  const reduction = readout("reduction", "Comp", "Compressor gain reduction, in dB");
  let held = { peak: 0, at: 0 };

  /** @param {Bus["meter"]} meter */
  const show = (meter) => {
    const now = performance.now();
    if (meter.peak >= held.peak || now - held.at > peakHoldMs) held = { peak: meter.peak, at: now };
    setShare(level, "--peak", 1 - toDb(meter.peak) / floorDb);
    setShare(level, "--rms", 1 - toDb(meter.rms) / floorDb);
    setShare(level, "--hold", 1 - toDb(held.peak) / floorDb);
    level.ariaValueNow = clamp(toDb(meter.rms), floorDb, 0).toFixed(1);
    setText(peak.value, dbText(held.peak));
    peak.node.classList.toggle("over", held.peak > 1);
    setText(rms.value, dbText(meter.rms));
    setText(duck.value, dbText(meter.duckGain));
    setShare(duck.node, "--share", -toDb(meter.duckGain) / reductionRangeDb);
    setText(reduction.value, dbText(fromDb(-meter.reductionDb)));
    setShare(reduction.node, "--share", meter.reductionDb / reductionRangeDb);
  };
  return { level, above: [duck.node, reduction.node], below: [peak.node, rms.node], show };
}

/**
 * @param {Mix} mix @param {string} name
 * @returns {View}
 */
export function strip(mix, name) {
  const bus = () => mix.bus(name);
  const scale = { label: "volume", min: floorDb, max: 0, ...asDb };
  const fader = inputsFor(
    `${name} volume`,
    scale,
    () => bus().volume,
    (volume) => mix.edit(name, { volume }),
  );
  const mute = button("M", () => mix.edit(name, { muted: !bus().muted }), `Mute ${name}`);
  const meter = meters(name);
  const curve = filterCurve(`${name} filter curve`, false, mix.rate);
  const slots = html("span", { class: "slots" });
  const open = button("", () => mix.select(name), `Edit ${name}`);
  open.className = "rack";
  open.append(curve.node, slots);
  const marks = [0, 10, 20, 30, 40, 50, "∞"].map((mark) => html("small", {}, `${mark}`));

  const node = html(
    "div",
    { class: "strip", role: "group", "aria-label": `${name} strip` },
    open,
    ...meter.above,
    html(
      "div",
      { class: "fader" },
      fader.range,
      html("div", { class: "marks", "aria-hidden": "true" }, ...marks),
      meter.level,
    ),
    ...meter.below,
    html("div", { class: "foot" }, fader.box, mute),
    html("h3", { title: name }, name),
  );
  node.addEventListener("click", () => mix.select(name));
  fader.range.addEventListener("dblclick", () => mix.edit(name, { volume: 1 }));

  const slotsDiffer = changeDetector();
  const refresh = () => {
    const now = bus();
    fader.refresh();
    meter.show(now.meter);
    curve.show(now.effects.filter((effect) => effect.type === "filter"));
    mute.ariaPressed = String(now.muted);
    open.ariaPressed = String(mix.selected === name);
    node.classList.toggle("selected", mix.selected === name);
    const entries = slotsOf(now);
    if (!slotsDiffer(entries)) return;
    if (entries.length > 4) entries.splice(3, Infinity, ["more", `${entries.length - 3} more`]);
    slots.replaceChildren(...entries.map(([kind, text]) => html("span", { class: kind }, text)));
  };
  return { node, refresh };
}
