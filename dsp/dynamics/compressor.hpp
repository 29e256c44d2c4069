#pragma once

#include <vector>

#include "dsp/base/ramp_set.hpp"
#include "dsp/dynamics/compressor_envelope.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::dsp {

/// A peak-detecting compressor, linked over all channels, with Web Audio's curve and timing, and no
/// look-ahead. The gain is worked out every `min_quantum` frames, from the frames before, and joined by
/// straight lines.
class Compressor final : public Effect {
 public:
  Compressor(const Shape& shape, const mixtide::Compressor& params);
  void set(const mixtide::Compressor& params, int ramp_frames) noexcept;
  /// On the latest frame, with the make-up.
  float gain() const noexcept { return makeup_ * envelope_.gain(); }
  float reduction_db() const noexcept override;

  void process(Block block) noexcept override;
  void reset() noexcept override;
  Activity activity() const noexcept override;

 private:
  /// Any blend of two curves' values is a continuous curve too. Logarithms are natural.
  enum Coefficient {
    log_sensitivity,  ///< Of 1 / threshold.
    log_knee_end,     ///< Of the knee's end over the threshold.
    bend,             ///< The knee's exponent at its end.
    slope,            ///< 1 / ratio.
    log_makeup,
    coefficient_count
  };

  void tune(int ramp_frames) noexcept;
  /// Brings `wanted_` and `makeup_` up to date with `held_` and `curve_`.
  void look_up() noexcept;
  void hold(float peak) noexcept;

  mixtide::Compressor params_;
  RampSet<coefficient_count> curve_;
  std::vector<float> peaks_;  // A ring, with one for each of the latest ticks.
  std::size_t oldest_ = 0;
  float held_ = 0;    // The highest of them.
  float wanted_ = 1;  // The curve's gain at that level.
  float makeup_ = 1;
  CompressorEnvelope envelope_;
};

}  // namespace mixtide::dsp
