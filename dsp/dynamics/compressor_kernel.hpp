#pragma once

#include "dsp/base/block.hpp"
#include "dsp/base/ramp_set.hpp"
#include "dsp/dynamics/peak_hold.hpp"

namespace mixtide::dsp {

/// All that a Compressor's inner loop reads and writes. Logarithms are natural.
struct CompressorState {
  /// The members of `curve`. Any blend of two curves' values is a continuous curve too.
  enum Coefficient {
    log_sensitivity,  ///< Of 1 / threshold.
    log_knee_end,     ///< Of the knee's end over the threshold.
    bend,             ///< The knee's exponent at its end.
    squeeze,          ///< 1 - 1 / ratio.
    log_makeup,
    coefficient_count
  };
  using Ramps = RampSet<coefficient_count>;

  PeakHold peaks;  ///< Fed every min_quantum frames.
  Ramps curve{};
  double attack = 0;  ///< What one frame leaves of the distance to the curve.
  double release = 0;
  double reduction = 0;    ///< In nepers. A float would stall under a slow time constant.
  float known_level = -1;  ///< The place on the curve that was last looked up; none when negative.
  float known_reduction = 0;
};

/// In place, on one quantum.
void compress(CompressorState& state, Block block) noexcept;

}  // namespace mixtide::dsp
