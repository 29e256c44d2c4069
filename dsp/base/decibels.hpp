#pragma once

#include <cmath>
#include <numbers>

namespace mixtide::dsp {

/// A neper is the natural logarithm of an amplitude.
inline constexpr double nepers_per_db = std::numbers::ln10 / 20;

inline double db_to_gain(double db) noexcept {
  return std::exp(db * nepers_per_db);
}

}  // namespace mixtide::dsp
