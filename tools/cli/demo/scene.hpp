// The demo's scene, as `mixtide demo --export` writes it.
#pragma once

#include <string>
#include <string_view>

namespace mixtide::cli::demo {

/// That of `--space`.
std::string space_scene();

inline constexpr std::string_view scene = R"(// The Mixtide demo. Edit it, then: mixtide play demo.json
{
  "version": 1,
  "duration": 21.5,
  "buses": [
    // "game" holds all that the pause menu muffles. Its lowpass is open until then.
    { "name": "game", "effects": [{ "type": "filter", "id": "muffle", "frequency": 20000, "q": 0 }] },
    { "name": "music", "parent": "game", "sends": [{ "to": "hall", "gain": 0.45 }],
      "duck": { "trigger": "voice", "amount": 0.3, "attack": 0.04, "hold": 0.25 } },
    { "name": "sfx", "parent": "game", "sends": [{ "to": "hall", "gain": 1.2 }] },
    { "name": "voice", "sends": [{ "to": "hall", "gain": 0.2 }] },
    { "name": "hall", "parent": "game",
      "effects": [{ "type": "reverb", "seconds": 2.2, "wet": 1, "damping": 0.5, "preDelay": 0.02 }] }
  ],
  "sounds": {
    "score": { "layers": { "theme": "sounds/theme.wav", "drums": "sounds/drums.wav" }, "bpm": 96 },
    "finale": { "files": ["sounds/finale.wav"], "bpm": 96 },
    "chime": { "files": ["sounds/chime.wav"], "volume": 0.3 },
    "blip": { "files": ["sounds/blip.wav"], "bus": "ui", "volume": 0.6 },
    "step": { "files": ["sounds/step1.wav", "sounds/step2.wav", "sounds/step3.wav"],
              "volume": [0.6, 0.75], "pitch": [0.92, 1.08] }
  },
  // The events say what is happening, and these say how that sounds.
  "parameters": { "action": { "value": 0, "glide": 1.5 } },
  "links": [{ "parameter": "action", "sound": "score", "layer": "drums", "key": "volume", "points": [[0, 0], [1, 1]] }],
  "snapshots": {
    "paused": [{ "bus": "game", "key": "volume", "value": 0.7 },
               { "bus": "game", "effect": "muffle", "key": "frequency", "value": 400 }]
  },
  "events": [
    { "at": 0, "do": "music", "sound": "score", "loop": false, "fadeIn": 0.2 },
    { "at": 0, "do": "listener", "position": [0, 0] },

    // One bell, pitched to E G A C E, from left to right.
    { "at": 2.8125, "do": "play", "sound": "chime", "pitch": 0.63, "pan": -0.9 },
    { "at": 3.125, "do": "play", "sound": "chime", "pitch": 0.7492, "pan": -0.45 },
    { "at": 3.4375, "do": "play", "sound": "chime", "pitch": 0.8409, "pan": 0 },
    { "at": 3.75, "do": "play", "sound": "chime", "pitch": 1, "pan": 0.45 },
    { "at": 4.0625, "do": "play", "sound": "chime", "pitch": 1.2599, "pan": 0.9 },

    // The music ducks under the voice.
    { "at": 5.2, "do": "play", "sound": "sounds/hello.wav", "id": "hello", "bus": "voice" },

    // Something flies past from right to left, and footsteps come back. The drums enter with it.
    { "at": 7.8, "do": "parameter", "name": "action", "to": 1 },
    { "at": 7.8, "do": "play", "sound": "sounds/hum.wav", "id": "craft", "loop": true, "volume": 0.5,
      "pitch": 1.03, "position": [420, 60], "minDistance": 150, "maxDistance": 450, "fadeIn": 0.5 },
    { "at": 8.1, "do": "set", "id": "craft", "position": [160, 60], "over": 0.7 },
    { "at": 8.8, "do": "set", "id": "craft", "position": [-160, 60], "pitch": 0.97, "over": 0.8 },
    { "at": 9.6, "do": "set", "id": "craft", "position": [-420, 60], "over": 0.7 },
    { "at": 10.1, "do": "stop", "id": "craft", "over": 0.6 },
    { "at": 10.625, "do": "play", "sound": "step", "pan": -0.9 },
    { "at": 10.9375, "do": "play", "sound": "step", "pan": -0.55 },
    { "at": 11.25, "do": "play", "sound": "step", "pan": -0.2 },
    { "at": 11.5625, "do": "play", "sound": "step", "pan": 0.2 },
    { "at": 11.875, "do": "play", "sound": "step", "pan": 0.55 },
    { "at": 12.1875, "do": "play", "sound": "step", "pan": 0.9 },

    // The pause menu opens, is stepped through, and closes.
    { "at": 12.5, "do": "play", "sound": "blip", "pitch": 1.4983 },
    { "at": 12.5, "do": "snapshot", "name": "paused", "to": 1, "over": 0.25 },
    { "at": 13.4375, "do": "play", "sound": "blip" },
    { "at": 13.75, "do": "play", "sound": "blip" },
    { "at": 14.6875, "do": "play", "sound": "blip", "pitch": 1.4983 },
    { "at": 14.6875, "do": "snapshot", "name": "paused", "to": 0, "over": 0.35 },

    // The finale is asked for in the menu, and waits for the bar line at 15 s.
    { "at": 13.75, "do": "music", "sound": "finale", "id": "finale", "loop": false, "sync": "bar",
      "crossFade": 0.1, "curve": "equalPower" },

    { "at": 15.4, "do": "play", "sound": "sounds/away.wav", "bus": "voice" },

    // The last chord, and the hall's tail.
    { "at": 17.8125, "do": "play", "sound": "chime", "pitch": 0.7492, "pan": 0.8 },
    { "at": 18.125, "do": "play", "sound": "chime", "pitch": 1, "pan": 0 },
    { "at": 18.4375, "do": "play", "sound": "chime", "pitch": 1.2599, "pan": -0.8 },
    { "at": 20.5, "do": "bus", "name": "master", "volume": 0, "over": 0.9 }
  ],
  "expect": [
    { "lufs": [-20, -14], "peakDb": [-9, -1] },
    { "bus": "music", "from": 5.5, "to": 7.4, "rmsDb": [-36, -28] },
    { "id": "hello", "outcome": "finished" }
  ]
}
)";

}  // namespace mixtide::cli::demo
