// The first half of design_hrtf(): what the decoder should do, for directions all over the sphere.
#pragma once

#include <complex>
#include <vector>

#include "dsp/base/real_fft.hpp"
#include "dsp/spatial/hrtf_design.hpp"

namespace mixtide::dsp {

using Spectrum = std::vector<std::complex<float>>;

struct HrtfTarget {
  std::array<float, field_channels> harmonics;
  float weight;  ///< Its share of the sphere, or less where it borrows a measurement.
  std::array<Spectrum, 2> ears;
};

struct HrtfTargets {
  std::vector<HrtfTarget> directions;  ///< None if the measurements hold no sound.
  float centre = 0;                    ///< The frame on which sound reaches the middle of the head.
};

/// Equalised, and with the time of flight taken off. It takes about as long for any number of measurements.
HrtfTargets hrtf_targets(std::span<const Measurement> measurements, int rate, RealFft& fft);

}  // namespace mixtide::dsp
