#pragma once

#include "dsp/base/svf.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::dsp {

enum class FilterType { lowpass, highpass, bandpass, notch, allpass, peaking, lowshelf, highshelf };

struct FilterParams {
  FilterType type = FilterType::lowpass;
  float frequency = 350;  ///< Hz, clamped to 10..just under Nyquist.
  float q = 1;            ///< Clamped to 0.01..1000; for lowpass and highpass that range in dB, -40..60.
  float gain_db = 0;      ///< Clamped to -60..60.
  bool operator==(const FilterParams&) const = default;
};

/// The responses of Web Audio's BiquadFilterNode. All are mixes of one filter, so a change of type ramps too.
class Filter final : public Effect {
 public:
  Filter(int rate, const FilterParams& params);
  void set(const FilterParams& params, int ramp_frames) noexcept;

  void process(Block block) noexcept override;
  void reset() noexcept override;
  Activity activity() const noexcept override;

 private:
  float rate_;
  Svf svf_;
  bool ringing_ = false;
};

}  // namespace mixtide::dsp
