// The example's faders, meters and spectrum.

/** @param {string} selector @param {ParentNode} [within] */
export function element(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {number} gain */
const decibels = (gain) => 20 * Math.log10(gain);
/** @param {number} gain */
const decibelText = (gain) => (gain > 0 ? `${decibels(gain).toFixed(1)} dB` : "off").replace("-", "−");
/** @param {HTMLElement} bar @param {number} share */
const fill = (bar, share) => (bar.style.width = `${100 * Math.min(Math.max(share, 0), 1)}%`);

/** @param {import("mixtide").Bus} bus @returns {() => void} Shows its present level. */
export function addFader(bus) {
  const template = /** @type {HTMLTemplateElement} */ (element("#fader"));
  const row = /** @type {HTMLElement} */ (element("label", template.content).cloneNode(true));
  const slider = /** @type {HTMLInputElement} */ (element("input", row));
  element("span", row).textContent = slider.ariaLabel = bus.name;
  slider.valueAsNumber = bus.volume();
  slider.oninput = () => bus.setVolume(slider.valueAsNumber);
  element("#faders").append(row);
  return () => {
    element("output", row).textContent = decibelText(bus.volume());
    fill(element(".meter div", row), 1 + decibels(bus.meter().peak) / 60);
  };
}

/** @param {number} gain */
export function showDuck(gain) {
  fill(element("#duck"), -decibels(gain) / 12);
  element("#duck-db").textContent = decibelText(Math.round(gain * 100) / 100);
}

/** Draws bars of equal width in octaves. @param {Uint8Array} bins @param {number} rate */
export function drawSpectrum(bins, rate) {
  const canvas = /** @type {HTMLCanvasElement} */ (element("#spectrum"));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [bars, lowHz, highHz, labelHeight] = [64, 50, 16000, 44];
  const [width, height] = [canvas.width / bars, canvas.height - labelHeight];
  const binAt = (/** @type {number} */ bar) =>
    Math.round((lowHz * (highHz / lowHz) ** (bar / bars) * 2 * bins.length) / rate);
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#43c6c0";
  for (let bar = 0; bar < bars; ++bar) {
    const level = Math.max(0, ...bins.subarray(binAt(bar), binAt(bar + 1) + 1)) / 255;
    pen.fillRect(bar * width + 3, height, width - 6, -Math.max(level * (height - 12), 3));
  }
  pen.fillStyle = "#9aabb8";
  pen.font = "24px system-ui, sans-serif";
  pen.textAlign = "center";
  for (const [hz, label] of Object.entries({ 100: "100 Hz", 1000: "1 kHz", 10000: "10 kHz" })) {
    const x = (canvas.width * Math.log(Number(hz) / lowHz)) / Math.log(highHz / lowHz);
    pen.fillText(label, x, canvas.height - 12);
  }
}
