// The demo as a toy. Its mix and sounds come from `mixtide demo --export public/demo`.
import { open } from "mixtide";
import { addFader, drawSpectrum, element, showDuck } from "./view.js";

/** @param {import("mixtide").Engine} audio */
function connectPads(audio) {
  /** @type {(id: string, act: (pressed: boolean) => unknown) => void} */
  const pad = (id, act) => {
    const button = element(`#${id}`);
    button.onclick = () => {
      if (button.ariaPressed) button.ariaPressed = String(button.ariaPressed === "false");
      act(button.ariaPressed === "true");
    };
  };
  let lines = 0;
  pad("music", (on) => (on ? audio.playMusic("sounds/theme.wav", { fadeIn: 0.2 }) : audio.stopMusic(0.5)));
  pad("speak", () => audio.play(lines++ % 2 ? "sounds/away.wav" : "sounds/hello.wav", { bus: "voice" }));
  pad("step", () => audio.play("step", { pan: Math.random() - 0.5 }));
  pad("ducking", (on) =>
    audio.bus("music").setDucking(on ? { trigger: "voice", attack: 0.04, hold: 0.25 } : null),
  );
  pad("menu", (shown) => {
    audio.play("blip");
    audio.setSnapshot("paused", Number(shown), 0.3);
  });
  pad("craft", () => {
    const place = { position: [420, 60], minDistance: 150, maxDistance: 450 };
    const craft = audio.play("sounds/hum.wav", {
      ...place,
      loop: true,
      volume: 0.5,
      pitch: 1.03,
      fadeIn: 0.3,
    });
    const later = (/** @type {number} */ seconds) => audio.now() + seconds * audio.options().rate;
    audio.at(later(0.1), () => craft.set({ position: [-420, 60], pitch: 0.97 }, 2.4));
    audio.at(later(2.2), () => craft.stop(0.4));
  });

  Object.entries({ E: -8, G: -5, A: -3, C: 0, "E′": 4 }).forEach(([note, semitones], index) => {
    const bell = element("#bells").appendChild(document.createElement("button"));
    bell.textContent = note;
    bell.onclick = () => audio.play("chime", { pitch: 2 ** (semitones / 12), pan: (index - 2) * 0.45 });
  });
}

async function start() {
  const audio = await open({ root: "demo", mix: "demo.json" });
  const files = ["hello", "away", "hum"].map((name) => `sounds/${name}.wav`);
  await audio.preloadMany(["chime", "blip", "step", ...files]).wait();
  audio.setListener({ position: [0, 0] });
  connectPads(audio);
  const meters = ["master", "music", "sfx", "voice", "ui", "hall"].map((name) => addFader(audio.bus(name)));
  element("main").inert = false;

  const bins = new Uint8Array(2048);
  const draw = () => {
    audio.spectrum(bins);
    drawSpectrum(bins, audio.context.sampleRate);
    for (const show of meters) show();
    showDuck(audio.bus("music").meter().duckGain);
    const { voices } = audio.stats();
    element("#status").textContent =
      audio.context.state === "running"
        ? `${voices} ${voices === 1 ? "voice" : "voices"}`
        : "Press anything to start";
    requestAnimationFrame(draw);
  };
  draw();
}

start().catch((error) => (element("#status").textContent = error.message));
