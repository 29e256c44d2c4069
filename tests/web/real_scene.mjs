// A scene with real files in each format that the package reads, streams, and every effect.
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./signals.mjs";

const sounds = join(root, "../shared/sounds");
export const skip = !existsSync(sounds) && `${sounds} is absent`;

const files = {
  "音楽.ogg": "sp_music_space2.ogg",
  "голос.ogg": "sp_voice1.ogg",
  "衝撃 #1.wav": "godot_impact_big.wav",
  "tönë.mp3": "mdn_dtmf.mp3",
};

/** @type {{duration: number, events: (import("mixtide").Action & {at: number})[]} & import("mixtide").Mix} */
export const scene = {
  duration: 5,
  buses: [
    {
      name: "music",
      duck: { trigger: "voice" },
      effects: [{ type: "filter", filter: "peaking", gainDb: 6 }],
    },
    { name: "voice", effects: [{ type: "compressor" }, { type: "gain", gainDb: 3 }] },
    { name: "sfx", sends: [{ to: "hall", gain: 0.5 }], effects: [{ type: "delay", time: 0.11 }] },
    { name: "room", effects: [{ type: "convolution", file: "衝撃 #1.wav" }] },
    { name: "hall", effects: [{ type: "reverb", wet: 1 }] },
  ],
  sounds: { hit: { files: ["衝撃 #1.wav"], pitch: [0.7, 1.4], volume: 0.5 } },
  events: [
    { at: 0, do: "music", sound: "音楽.ogg", loopStart: 0.5, loopEnd: 3, pitch: 1.1 },
    { at: 0.2, do: "play", sound: "hit", pan: -1, highpass: 200 },
    { at: 0.5, do: "play", sound: "tönë.mp3", id: "tone", stream: true, loop: true, volume: 0.3 },
    { at: 1, do: "play", sound: "голос.ogg", bus: "voice" },
    { at: 1.5, do: "set", id: "tone", pitch: 0.6, lowpass: 900, over: 1 },
    { at: 2, do: "play", sound: "tönë.mp3", position: [300, 0], sends: [{ to: "room" }] },
    { at: 3, do: "play", sound: "hit" },
    { at: 4, do: "stop", id: "tone", over: 0.5 },
  ],
};

/** Writes it as 場面.json. @param {string} folder */
export function writeScene(folder) {
  mkdirSync(folder, { recursive: true });
  for (const [name, source] of Object.entries(files)) copyFileSync(join(sounds, source), join(folder, name));
  writeFileSync(join(folder, "場面.json"), JSON.stringify(scene));
}
