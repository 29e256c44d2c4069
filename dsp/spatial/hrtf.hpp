#pragma once

#include <array>
#include <memory>
#include <vector>

#include "dsp/spatial/harmonics.hpp"

namespace mixtide::dsp {

/// The filters from each channel of a field to the ears. The left ear gets mid + side, and the right one
/// mid - side. For a symmetric head, each channel has one of the two and the other is empty.
struct Hrtf {
  int rate = 0;
  std::array<std::vector<float>, field_channels> mid;
  std::array<std::vector<float>, field_channels> side;
};

/// The MIT KEMAR dummy head.
std::shared_ptr<const Hrtf> built_in_hrtf();

/// The power that a unit point source of pink noise has at both ears together, averaged over all directions.
struct PinkPower {
  double total = 0;
  double omni = 0;  ///< The part that comes through the first channel.
};
PinkPower pink_power(const Hrtf& hrtf);

/// The mean square of a channel's harmonic over the sphere.
constexpr float mean_square(int channel) noexcept {
  return 1.0f / (channel < 1 ? 1.0f : channel < 4 ? 3.0f : channel < 9 ? 5.0f : 7.0f);
}

}  // namespace mixtide::dsp
