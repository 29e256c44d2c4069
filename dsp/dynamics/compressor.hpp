#pragma once

#include "dsp/dynamics/compressor_kernel.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::dsp {

/// A peak-detecting, stereo-linked compressor with Web Audio's curve and no look-ahead.
class Compressor final : public Effect {
 public:
  Compressor(int rate, const mixtide::Compressor& params);
  void set(const mixtide::Compressor& params, int ramp_frames) noexcept;
  float reduction_db() const noexcept override;

  void process(Block block) noexcept override;
  void reset() noexcept override;
  Activity activity() const noexcept override;

 private:
  void tune(int ramp_frames) noexcept;

  int rate_;
  mixtide::Compressor params_;
  CompressorState state_;
};

}  // namespace mixtide::dsp
