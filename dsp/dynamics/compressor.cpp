#include "dsp/dynamics/compressor.hpp"

#include "dsp/base/decibels.hpp"

namespace mixtide::dsp {
namespace {

/// Half a cycle of 100 Hz.
constexpr double hold_seconds = 0.005;

/// The static curve, with levels in units of the threshold. The knee is 1 + (1 - e^(-k (x - 1))) / k.
struct Curve {
  double knee_end;
  double slope;
  double bend = 0;  ///< k (knee_end - 1), which stays near 1 however wide the knee is.

  Curve(double knee_db, double ratio) : knee_end(db_to_gain(knee_db)), slope(1 / ratio) {
    // The slope in dB at the knee's end falls as the bend grows.
    double low = 0, high = 16;
    for (int i = 0; i < 28; ++i) {
      bend = (low + high) / 2;
      (knee_end * std::exp(-bend) / knee(knee_end) > slope ? low : high) = bend;
    }
  }
  double knee(double level) const {
    const double width = knee_end - 1;
    return width > 0 ? 1 - std::expm1(-bend * (level - 1) / width) * width / bend : 1;
  }
  /// For a level at or above the threshold.
  double output(double level) const {
    return level <= knee_end ? knee(level) : knee(knee_end) * std::pow(level / knee_end, slope);
  }
};

/// What one frame leaves of the distance to a goal.
double decay_per_frame(double seconds, int rate) {
  return seconds > 0 ? std::exp(-1 / (seconds * rate)) : 0;
}

}  // namespace

Compressor::Compressor(int rate, const mixtide::Compressor& params)
    : rate_(rate),
      params_(params),
      state_{.peaks = PeakHold(static_cast<int>(std::ceil(hold_seconds * rate / min_quantum)))} {
  tune(0);
}

void Compressor::set(const mixtide::Compressor& params, int ramp_frames) noexcept {
  if (params == params_) return;
  params_ = params;
  tune(ramp_frames);
}

void Compressor::tune(int ramp_frames) noexcept {
  const double threshold_db = params_.threshold_db;
  const Curve curve(params_.knee_db, params_.ratio);
  const double full_scale = db_to_gain(-threshold_db);
  const double makeup = params_.makeup_db ? *params_.makeup_db * nepers_per_db
                                          : -0.6 * std::log(curve.output(full_scale) / full_scale);
  CompressorState::Ramps::Values values{};
  values[CompressorState::log_sensitivity] = static_cast<float>(std::log(full_scale));
  values[CompressorState::log_knee_end] = static_cast<float>(std::log(curve.knee_end));
  values[CompressorState::bend] = static_cast<float>(curve.bend);
  values[CompressorState::squeeze] = static_cast<float>(1 - curve.slope);
  values[CompressorState::log_makeup] = static_cast<float>(makeup);
  state_.curve.move_to(values, ramp_frames);
  state_.known_level = -1;
  state_.attack = decay_per_frame(params_.attack.count(), rate_);
  state_.release = decay_per_frame(params_.release.count(), rate_);
}

float Compressor::reduction_db() const noexcept {
  return static_cast<float>(state_.reduction / nepers_per_db);
}

void Compressor::process(Block block) noexcept {
  compress(state_, block);
}

void Compressor::reset() noexcept {
  state_.curve.finish();
  state_.peaks.reset();
  state_.reduction = 0;
}

Activity Compressor::activity() const noexcept {
  const bool at_rest = state_.reduction == 0 && state_.peaks.value() == 0 && !state_.curve.moving();
  return at_rest ? Activity::idle : Activity::settling;
}

}  // namespace mixtide::dsp
