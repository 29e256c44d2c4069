#pragma once

#include <array>
#include <span>

#include "dsp/spatial/hrtf.hpp"

namespace mixtide::dsp {

/// What the left and the right ear get of an impulse from one direction. All of it is finite.
struct Measurement {
  std::array<float, 3> direction;  ///< Of unit length, with the axes of harmonics().
  std::array<std::span<const float>, 2> ears;
  std::array<float, 2> delays{};  ///< In frames, on top of what the responses hold.
};

/// Fits a decoder to measurements made at `rate`: by least squares at low frequencies, where the ears compare
/// phase, and to the magnitudes alone above (MagLS). A direction that was not measured borrows from one that
/// was. One equaliser for both ears makes the mean over all directions flat, with the power of a stereo pan.
/// If the measurements hold no sound, every filter is empty.
Hrtf design_hrtf(std::span<const Measurement> measurements, int rate);

}  // namespace mixtide::dsp
