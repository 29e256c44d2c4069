#pragma once

#include <array>

#include "dsp/base/delay_line.hpp"
#include "dsp/base/ramp.hpp"
#include "dsp/base/ramp_set.hpp"

namespace mixtide::dsp {

/// All that a Reverb's inner loop reads and writes. Each channel goes through a pre-delay and a chain of
/// allpass diffusers into half of the lines, which feed one another through a Hadamard matrix.
///
/// No delay in a loop is shorter than a run, and every filter is a short FIR: a weight for the delayed frame,
/// and another for the sum of the `smear` frames before it. So vectors lie along time, with no shuffles.
struct ReverbNetwork {
  static constexpr int line_count = 16;
  static constexpr int diffusers_per_channel = 4;
  static constexpr int diffuser_count = 2 * diffusers_per_channel;
  /// Higher smears an attack more, but rings.
  static constexpr float diffusion = 0.6f;
  /// The line that each row of the matrix feeds. In a regular order, two passes partly undo each other and
  /// one line's period stands out. Of the orders tried, this one left the least autocorrelation in the tail.
  static constexpr std::array<int, line_count> lines_by_row{8, 0,  1, 14, 15, 10, 6,  7,
                                                            2, 13, 4, 9,  3,  5,  12, 11};

  /// Where each coefficient, or the first of a row of them, is in `gains`.
  enum Coefficient {
    wet,
    input_direct,
    input_smeared,
    diffuser_loss,
    line_direct = diffuser_loss + diffuser_count,
    line_smeared = line_direct + line_count,
    coefficient_count = line_smeared + line_count
  };
  using Ramps = RampSet<coefficient_count>;

  struct Delay {
    DelayLine line;
    int frames = 0;
    const float* output() const noexcept { return line.tap(frames); }
  };

  std::array<DelayLine, 2> inputs;
  std::array<Delay, diffuser_count> diffusers;  ///< The left chain, then the right.
  std::array<Delay, line_count> lines;
  int smear = 1;
  Ramps gains;
  Ramp intake{1};  ///< The gain into the pre-delay.

  /// A new pre-delay is a crossfade between two taps, since sliding one would bend the pitch.
  int pre_delay = 0;
  int old_pre_delay = 0;
  Ramp old_share;

  bool moving() const noexcept { return gains.moving() || intake.moving() || old_share.moving(); }
  void advance_ramps(int frames) noexcept {
    gains.advance(frames);
    intake.advance(frames);
    old_share.advance(frames);
  }
};

/// Works in place on one run of DelayLine::run frames, and leaves the ramps where they are. Returns the
/// energy of its input and its tail together.
float reverberate(ReverbNetwork& network, Block run) noexcept;

}  // namespace mixtide::dsp
