// A scene for a SceneFolder that uses most of the engine at once, at times that lie off the quantum grid.
#pragma once

namespace mixtide::test {

inline constexpr const char* busy_scene = R"({
  "duration": 1.5,
  "buses": [
    {"name": "music", "volume": 0.7, "duck": {"trigger": "voice"}, "effects": [{"type": "compressor"}]},
    {"name": "hall", "effects": [{"type": "reverb", "wet": 1}]},
    {"name": "sfx", "sends": [{"to": "hall", "gain": 0.5}]}
  ],
  "sounds": {"shot": {"files": ["tone.wav", "ramp.wav"], "pitch": [1.5, 3], "volume": [0.2, 0.6], "maxInstances": 2}},
  "events": [
    {"do": "play", "sound": "dc.wav", "id": "first", "volume": 0.2},
    {"do": "music", "sound": "tone.wav", "fadeIn": 0.1},
    {"at": 0.11, "do": "play", "sound": "shot"},
    {"at": 0.21, "do": "play", "sound": "shot", "position": [200, 0]},
    {"at": 0.2101, "do": "play", "sound": "shot", "id": "a"},
    {"at": 0.27, "do": "set", "id": "a", "pitch": 0.7, "pan": -0.5, "over": 0.1},
    {"at": 0.31, "do": "bus", "name": "radio", "parent": "voice", "effects": [{"type": "filter", "frequency": 900}]},
    {"at": 0.31, "do": "play", "sound": "tone.wav", "bus": "radio", "pitch": 0.44, "stream": true, "id": "b"},
    {"at": 0.53, "do": "pause", "id": "b"},
    {"at": 0.57, "do": "seek", "id": "first", "to": 0.9},
    {"at": 0.71, "do": "resume"},
    {"at": 0.83, "do": "music", "sound": "ramp.wav", "crossFade": 0.2},
    {"at": 1.01, "do": "bus", "name": "master", "effects": [{"type": "gain", "gainDb": 9}]},
    {"at": 1.21, "do": "stop", "bus": "voice", "over": 0.1}
  ]
})";

}  // namespace mixtide::test
