#pragma once

#include <functional>
#include <span>
#include <vector>

#include <mixtide/result.hpp>
#include <mixtide/units.hpp>

struct soxr;

namespace mixtide::detail {

/// Fills `samples` with interleaved frames from `first` on, which may lie before a sound or after it.
using FrameSource = std::function<Result<>(Frames first, std::span<float> samples)>;

/// Shows a source at another rate through libsoxr, with frame 0 on frame 0. Since it reads on both sides of
/// what is asked for, the result does not depend on where reading began. At equal rates the samples pass
/// unchanged.
class RateConverter {
 public:
  /// `from` frames of the source become exactly `to`.
  RateConverter(FrameSource source, int channels, Frames from, Frames to);
  RateConverter(const RateConverter&) = delete;
  RateConverter& operator=(const RateConverter&) = delete;
  ~RateConverter();

  /// As a FrameSource.
  Result<> read(Frames first, std::span<float> samples);

 private:
  Result<> start_before(Frames first);
  Result<> pull(std::span<float> samples);

  FrameSource source_;
  [[maybe_unused]] std::size_t channels_;
  Frames from_;  // In lowest terms with to_.
  Frames to_;
  ::soxr* converter_ = nullptr;
  std::vector<float> input_;
  std::span<const float> unused_;
  [[maybe_unused]] Frames next_input_ = 0;
  Frames next_output_ = 0;
};

/// The nearest number of frames at the rate `to`.
Frames at_rate(Frames frames, int from, int to);

}  // namespace mixtide::detail
