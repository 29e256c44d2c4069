#include <fmt/core.h>

#include <array>
#include <numbers>

#include <mixtide/audio_format.hpp>
#include <mixtide/limits.hpp>

namespace mixtide {
namespace {

using Weights = std::array<float, limits::channels>;
struct Fold {
  Weights left;
  Weights right;
};

constexpr float h = std::numbers::sqrt2_v<float> / 2;

// By channel count, from 2. The back centre of 6.1 is half in each surround.
constexpr std::array<Fold, limits::channels - 1> folds{{
    {{1, 0}, {0, 1}},
    {{1, 0, h}, {0, 1, h}},
    {{0.5f, 0, 0.5f, 0}, {0, 0.5f, 0, 0.5f}},
    {{1, 0, h, h, 0}, {0, 1, h, 0, h}},
    {{1, 0, h, 0, h, 0}, {0, 1, h, 0, 0, h}},
    {{1, 0, h, 0, 0.5f, h, 0}, {0, 1, h, 0, 0.5f, 0, h}},
    {{1, 0, h, 0, h, 0, h, 0}, {0, 1, h, 0, 0, h, 0, h}},
}};

}  // namespace

Result<> check_format(const AudioFormat& format) {
  if (format.channels < 1 || format.channels > limits::channels) {
    return Error(ErrorCode::limit, fmt::format("{} channels is outside the limit of 1 to {} channels",
                                               format.channels, limits::channels));
  }
  if (format.rate < limits::min_rate || format.rate > limits::max_rate) {
    return Error(ErrorCode::limit, fmt::format("a rate of {} Hz is outside the limit of {} to {} Hz",
                                               format.rate, limits::min_rate, limits::max_rate));
  }
  return {};
}

void fold_to_stereo(std::span<const float> samples, int channels, std::span<float> stereo) noexcept {
  if (channels < 2 || channels > limits::channels) return;
  const Fold& fold = folds[channels - 2];
  const std::size_t frames = std::min(samples.size() / channels, stereo.size() / 2);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    float left = 0;
    float right = 0;
    for (int c = 0; c < channels; ++c) {
      left += fold.left[c] * samples[frame * channels + c];
      right += fold.right[c] * samples[frame * channels + c];
    }
    stereo[2 * frame] = left;
    stereo[2 * frame + 1] = right;
  }
}

}  // namespace mixtide
