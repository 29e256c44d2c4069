#pragma once

#include <optional>

#include "dsp/dynamics/compressor_kernel.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::dsp {

struct CompressorParams {
  float threshold_db = -24;          ///< Clamped to -100..0.
  float ratio = 12;                  ///< Clamped to 1..1000.
  float knee_db = 30;                ///< Clamped to 0..60.
  float attack = 0.003f;             ///< A time constant in seconds, clamped to 0..10.
  float release = 0.25f;             ///< The same, clamped to 0.001..10.
  std::optional<float> makeup_db{};  ///< Clamped to -60..60. Left empty, it follows from the curve.
  bool operator==(const CompressorParams&) const = default;
};

/// A peak-detecting, stereo-linked compressor with Web Audio's curve and no look-ahead.
class Compressor final : public Effect {
 public:
  Compressor(int rate, const CompressorParams& params);
  void set(const CompressorParams& params, int ramp_frames) noexcept;
  /// How far the gain is turned down now, before make-up: 0 or more.
  float reduction_db() const noexcept;

  void process(Block block) noexcept override;
  void reset() noexcept override;
  Activity activity() const noexcept override;

 private:
  void tune(int ramp_frames) noexcept;

  int rate_;
  CompressorParams params_;
  CompressorState state_;
};

}  // namespace mixtide::dsp
