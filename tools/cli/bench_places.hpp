// A workload on headphones or surround speakers, where a voice has a place round the listener and no pan.
#pragma once

#include <cmath>
#include <numbers>

#include "tools/cli/bench_workload.hpp"

namespace mixtide::bench {

inline Position place_of(const Part& part) {
  const float angle = std::numbers::pi_v<float> * part.pan;
  return {10 * std::sin(angle), 10 * std::cos(angle)};
}

inline void steer(const Rig& rig, const Voice& voice, const Part& part) {
  if (rig.engine.speakers() == Speakers::stereo) {
    voice.set_pan(part.pan);
  } else {
    voice.set_position(place_of(part));
  }
}

/// As open_rig(), for the speakers of `options`.
inline Result<Rig> open_placed_rig(const Score& score, EngineOptions options) {
  auto rig = open_rig(score, std::move(options));
  if (!rig || rig->engine.speakers() == Speakers::stereo) return rig;
  for (std::size_t i = 0; i < rig->voices.size(); ++i) {
    rig->voices[i].set_pan(0);
    steer(*rig, rig->voices[i], score.parts[i]);
  }
  return rig;
}

}  // namespace mixtide::bench
