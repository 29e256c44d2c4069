#pragma once

#include <cstdint>

namespace mixtide::dsp {

/// Source frames per output frame, in 32.32 fixed point. Whole numbers add up without drift.
using Step = std::int64_t;

inline constexpr int fraction_bits = 32;
inline constexpr Step unit_step = Step{1} << fraction_bits;

/// Rounds up, so that a second of source never lasts a frame longer than a second.
inline Step to_step(double ratio) noexcept {
  const double exact = ratio * static_cast<double>(unit_step);
  const auto whole = static_cast<Step>(exact);
  return static_cast<double>(whole) < exact ? whole + 1 : whole;
}

/// The distance covered in `frames`, when the step grows by `glide` after each.
inline Step travel(Step step, Step glide, int frames) noexcept {
  return step * frames + glide * (Step{frames} * (frames - 1) / 2);
}

}  // namespace mixtide::dsp
