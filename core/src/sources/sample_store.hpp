#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// Channels of a clip, each a plane with Source::padding on either side, as floats or in 16 bits.
///
/// Samples that are whole multiples of 2^-15 fit 16 bits exactly. For any others the scale is widened, by
/// half at first, and again whenever a peak would not fit, so that nothing clips.
class SampleStore {
 public:
  SampleStore() = default;
  SampleStore(int channels, bool in_16_bits)
      : floats_(in_16_bits ? 0 : channels), integers_(in_16_bits ? channels : 0) {}

  int channels() const noexcept { return static_cast<int>(floats_.size() + integers_.size()); }
  std::size_t frames() const noexcept { return frames_; }
  std::size_t bytes_per_frame() const noexcept { return 4 * floats_.size() + 2 * integers_.size(); }

  /// Makes room for `frames` in all, growing by halves but never past `most`. May throw std::bad_alloc.
  void reserve(std::size_t frames, std::size_t most);
  /// Adds interleaved frames, for which there is room. NaN and infinity become silence.
  void append(std::span<const float> samples);
  /// No more will come.
  void finish();

  /// After finish(), on any thread.
  void copy(int channel, Frames first, Frames count, float* out) const noexcept;
  /// Its first and last channels, after finish().
  ClipPlanes planes() const noexcept;

 private:
  static constexpr float exact_scale = 0x1p-15f;

  void fit(std::span<const float> samples);

  std::vector<std::vector<float>> floats_;
  std::vector<std::vector<std::int16_t>> integers_;
  float scale_ = exact_scale;
  std::size_t frames_ = 0;
};

}  // namespace mixtide::detail
