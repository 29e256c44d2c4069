#pragma once

#include <algorithm>

#include "dsp/base/block.hpp"

namespace mixtide::dsp {

/// A delay line in borrowed memory, written and read a run of frames at a time. The end of the ring is
/// mirrored before its start, so a run is never split. Clearing touches only that mirror, whatever the
/// length.
class DelayLine {
 public:
  static constexpr int run = min_quantum;
  /// How many frames before a run may be read with it.
  static constexpr int history = 32;

  /// The floats that a line needs for delays up to `longest`.
  static constexpr int memory_for(int longest) {
    return mirror + (longest + history + 2 * run - 1) / run * run;
  }

  DelayLine() = default;
  DelayLine(float* memory, int longest) : ring_(memory + mirror), size_(memory_for(longest) - mirror) {}

  /// Where the present run is to be written.
  float* head() const noexcept { return ring_ + position_; }
  /// The run that began `delay` frames before the present one.
  const float* tap(int delay) const noexcept {
    const int start = position_ - delay;
    if (start >= -run) return ring_ + start;
    return wrapped_ ? ring_ + start + size_ : ring_ - run;
  }
  void advance() noexcept {
    position_ += run;
    if (position_ < size_) return;
    std::copy_n(ring_ + size_ - mirror, mirror, ring_ - mirror);
    position_ = 0;
    wrapped_ = true;
  }
  void clear() noexcept {
    std::fill_n(ring_ - mirror, mirror, 0.0f);
    position_ = 0;
    wrapped_ = false;
  }

 private:
  static constexpr int mirror = run + history;

  float* ring_ = nullptr;
  int size_ = 0;
  int position_ = 0;
  bool wrapped_ =
      false;  ///< Until then the mirror holds zeros, and stands in for all that is not yet written.
};

}  // namespace mixtide::dsp
