#pragma once

#include <numeric>

#include "core/src/render/bus_input.hpp"

namespace mixtide::detail {

/// Where one voice leaves a copy of its quantum, for a Probe.
struct VoiceTap {
  /// The sum of the squared samples, as a mean over the channels.
  static double energy(Planes sound, bool stereo, int frames) noexcept {
    const auto sum = [&](const float* plane) {
      return std::inner_product(plane, plane + frames, plane, 0.0);
    };
    return stereo ? (sum(sound[0]) + sum(sound[1])) / 2 : sum(sound[0]);
  }

  double source = 0;    ///< The energy of the sound itself, at its pitch.
  double filtered = 0;  ///< The same after the voice's filters.
  /// What it gave its bus, and the bus that it is moving from.
  std::array<StereoBuffer<>, 2> shares;
};

}  // namespace mixtide::detail
