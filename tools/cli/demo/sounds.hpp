// The demo's sounds, all made from sines and noise.
#pragma once

#include <vector>

namespace mixtide::cli::demo {

inline constexpr int rate = 48000;

struct Sound {
  int channels = 1;
  std::vector<float> samples{};  ///< Interleaved.
};

/// Eight bars in C major at 96 beats a minute, the last of which rings out.
Sound theme();
/// Percussion to lay over it.
Sound drums();
/// A busier way through its last two bars.
Sound finale();
/// Two spoken-sounding lines.
Sound hello();
Sound away();
/// A small bell on C6.
Sound chime();
/// A hovering engine: one second that loops without a seam.
Sound hum();
/// Rotors, with the hiss that ears need to place a sound: one second that loops.
Sound drone();
/// A menu's tick.
Sound blip();
/// A footstep on wood, a little different for each `variant`.
Sound step(int variant);

}  // namespace mixtide::cli::demo
