#pragma once

#include <algorithm>

namespace mixtide::dsp {

/// The largest of the recent values. Each is held for between one and two spans, which bridges the troughs of
/// a low note, so that a gain that follows it does not ripple and distort.
class PeakHold {
 public:
  /// The span is counted in calls of add().
  explicit PeakHold(int span) : span_(span) {}

  float value() const noexcept { return std::max(older_, newer_); }
  void add(float peak) noexcept {
    // Time starts with the first peak, so what follows a rest does not depend on the rest's length.
    if (value() == 0) age_ = 0;
    newer_ = std::max(newer_, peak);
    if (++age_ < span_) return;
    older_ = newer_;
    newer_ = 0;
    age_ = 0;
  }
  void reset() noexcept { *this = PeakHold(span_); }

 private:
  int span_;
  int age_ = 0;
  float older_ = 0;
  float newer_ = 0;
};

}  // namespace mixtide::dsp
