#pragma once

#include <array>

#include "dsp/base/block.hpp"
#include "dsp/base/ramp_set.hpp"

namespace mixtide::dsp {

/// A second-order response: an analogue state-variable filter, and how its three signals are mixed.
struct SvfShape {
  float frequency;  ///< Over the rate; above 0. Clamped to just under 0.5.
  float damping;    ///< 1/Q.
  float input;
  float band;
  float low;
  float shift = 1;  ///< Multiplies the prewarped frequency, as shelves need.
};

/// The two integrators of one channel.
struct SvfState {
  float band = 0;
  float low = 0;
};

/// A filter at rest, unrolled so that a whole step of outputs follows from the step's inputs and the state
/// before it, with no output waiting for its neighbour. The state is worked on as a vector whose lanes hold
/// band and low by turns: a lane's `own` integrator is band if it is even, and its `other` one is then low.
struct SvfStep {
  static constexpr int frames = max_lanes;
  using Row = std::array<float, frames>;

  std::array<float, 2 * frames - 1> impulse;  ///< The impulse response, after frames - 1 zeros.
  Row own_to_output, other_to_output;
  Row input_to_own, neighbour_to_own;  ///< From a lane's input, and from that of the other lane in its pair.
  /// What a step adds to a lane's integrator for a unit of each. Kept apart from the 1 that carries the state
  /// over, which would swallow it at low frequencies.
  Row own_to_change, other_to_change;
};

/// A state-variable filter with trapezoidal integrators, for any channels. Its state means the same
/// whatever the shape, so any sweep is stable. Frequency ramps evenly in octaves, and the rest linearly.
class Svf {
 public:
  /// The members of `Ramps`.
  enum Coefficient { log_angle, damping, input_mix, band_mix, low_mix, shift, coefficient_count };
  using Ramps = RampSet<coefficient_count>;

  void move_to(const SvfShape& shape, int frames) noexcept;
  bool moving() const noexcept { return ramps_.moving(); }
  void hasten(int frames) noexcept { ramps_.hasten(frames); }
  void advance(int frames) noexcept { ramps_.advance(frames); }
  void finish_moving() noexcept { ramps_.finish(); }

  /// In place, on any count of frames.
  void process(Block block) noexcept;
  void clear() noexcept { state_ = {}; }
  /// About the most that silence could still bring out. NaN if the state is.
  float residue() const noexcept;

 private:
  Ramps ramps_;
  std::array<SvfState, max_speakers> state_{};
  bool step_is_current_ = false;
  SvfStep step_{};
};

}  // namespace mixtide::dsp
