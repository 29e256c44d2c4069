#include "dsp/dynamics/compressor.hpp"

#include <utility>

#include "dsp/base/bus_kernels.hpp"
#include "dsp/base/decibels.hpp"

namespace mixtide::dsp {
namespace {

/// Half a cycle of 100 Hz. A peak is held that long, so that the gain does not ripple and distort.
constexpr double hold_seconds = 0.005;

/// The static curve, with levels in units of the threshold. The knee is 1 + (1 - e^(-k (x - 1))) / k.
struct Curve {
  double knee_end;
  double slope;
  double bend;  ///< k (knee_end - 1), which stays near 1 however wide the knee is.

  static Curve fit(double knee_db, double ratio) {
    Curve curve{db_to_gain(knee_db), 1 / ratio, 0};
    // The slope in dB at the knee's end falls as the bend grows.
    double low = 0, high = 16;
    for (int i = 0; i < 28; ++i) {
      curve.bend = (low + high) / 2;
      (curve.knee_end * std::exp(-curve.bend) / curve.knee(curve.knee_end) > curve.slope ? low : high) =
          curve.bend;
    }
    return curve;
  }
  double knee(double level) const {
    const double width = knee_end - 1;
    return width > 0 && bend > 0 ? 1 - std::expm1(-bend * (level - 1) / width) * width / bend : 1;
  }
  /// For a level at or above the threshold.
  double output(double level) const {
    return level <= knee_end ? knee(level) : knee(knee_end) * std::pow(level / knee_end, slope);
  }
};

}  // namespace

Compressor::Compressor(const Shape& shape, const mixtide::Compressor& params)
    : params_(params),
      peaks_(static_cast<std::size_t>(std::ceil(hold_seconds * shape.rate / min_quantum))),
      envelope_(min_quantum / static_cast<float>(shape.rate),
                static_cast<float>(peaks_.size() * min_quantum) / static_cast<float>(shape.rate)) {
  tune(0);
}

void Compressor::set(const mixtide::Compressor& params, int ramp_frames) noexcept {
  if (params == params_) return;
  params_ = params;
  tune(ramp_frames);
}

void Compressor::tune(int ramp_frames) noexcept {
  const Curve curve = Curve::fit(params_.knee_db, params_.ratio);
  const double full_scale = db_to_gain(-params_.threshold_db);
  const double makeup = params_.makeup_db ? *params_.makeup_db * nepers_per_db
                                          : -0.6 * std::log(curve.output(full_scale) / full_scale);
  decltype(curve_)::Values values{};
  values[log_sensitivity] = static_cast<float>(std::log(full_scale));
  values[log_knee_end] = static_cast<float>(std::log(curve.knee_end));
  values[bend] = static_cast<float>(curve.bend);
  values[slope] = static_cast<float>(curve.slope);
  values[log_makeup] = static_cast<float>(makeup);
  curve_.move_to(values, ramp_frames);
  look_up();
}

void Compressor::look_up() noexcept {
  makeup_ = std::exp(curve_.value(log_makeup));
  const double level = double{held_} * std::exp(curve_.value(log_sensitivity));
  const Curve curve{std::exp(curve_.value(log_knee_end)), curve_.value(slope), curve_.value(bend)};
  wanted_ = level > 1 ? static_cast<float>(std::min(curve.output(level) / level, 1.0)) : 1;
}

void Compressor::hold(float peak) noexcept {
  const float dropped = std::exchange(peaks_[oldest_], peak);
  if (++oldest_ == peaks_.size()) oldest_ = 0;
  held_ = dropped < held_ ? std::max(held_, peak) : std::ranges::max(peaks_);
}

void Compressor::process(Block block) noexcept {
  for (int first = 0; first < block.frames; first += min_quantum) {
    const Block tick = block.part(first, min_quantum);
    const Level level = measure(tick);
    Ramp line(gain());
    envelope_.follow(wanted_, params_.attack, params_.release);

    const float held = held_;
    hold(std::isfinite(level.energy) ? level.peak : 0);  // NaN and infinity are not levels.
    const bool changed = held != held_ || curve_.moving();
    curve_.advance(min_quantum);
    if (changed) look_up();
    line.move_to(gain(), min_quantum);
    scale(tick, line);
  }
}

float Compressor::reduction_db() const noexcept {
  return static_cast<float>(std::log(1 / envelope_.gain()) / nepers_per_db);
}

void Compressor::reset() noexcept {
  curve_.finish();
  std::ranges::fill(peaks_, 0.0f);
  held_ = 0;
  look_up();
  envelope_.reset();
}

Activity Compressor::activity() const noexcept {
  return envelope_.idle() && held_ == 0 && !curve_.moving() ? Activity::idle : Activity::settling;
}

}  // namespace mixtide::dsp
