#include "dsp/base/resample_filter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>

namespace mixtide::dsp {
namespace {

constexpr int resampling_reach = 32;
/// Separate sums, which a compiler may keep in one vector.
constexpr int partial_sums = 8;

float weighted_sum(const std::vector<float>& weights, const float* samples) {
  std::array<float, partial_sums> sums{};
  for (std::size_t i = 0; i < weights.size(); i += partial_sums) {
    for (int k = 0; k < partial_sums; ++k) sums[k] += weights[i + k] * samples[i + k];
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0f);
}

}  // namespace

double windowed_sinc(double at, double reach) noexcept {
  if (at == 0) return 1;
  if (std::abs(at) >= reach) return 0;
  const double angle = std::numbers::pi * at;
  return std::sin(angle) / angle * std::exp(9 * (std::sqrt(1 - at * at / (reach * reach)) - 1));
}

std::vector<float> resample_filter(std::span<const float> taps, int from, int to, int ring) {
  if (from == to || taps.empty()) return {taps.begin(), taps.end()};
  const std::int64_t down = from / std::gcd(from, to), up = to / std::gcd(from, to);
  const double band = std::min(1.0, 1.0 * to / from), gain = band * from / to;
  const auto reach = static_cast<int>(std::ceil(resampling_reach / band / partial_sums)) * partial_sums;
  const auto frames = static_cast<std::int64_t>(std::ceil((std::ssize(taps) + ring / band) * to / from));
  const std::int64_t early = reach * up / down;

  const std::int64_t margin = 2 * std::int64_t{reach};
  std::vector<float> padded(taps.size() + 3 * margin);
  std::ranges::copy(taps, padded.begin() + margin);
  std::vector<float> weights(margin), result(frames);
  // Frames that are `up` apart fall alike between the taps, so they share their weights.
  for (std::int64_t first = -early; first < std::min(up - early, frames); ++first) {
    const std::int64_t place = first * down + margin * up;
    const double fraction = static_cast<double>(place % up) / static_cast<double>(up);
    for (int i = 0; i < margin; ++i)
      weights[i] =
          static_cast<float>(gain * windowed_sinc((i + 1 - reach - fraction) * band, resampling_reach));
    // What would ring before the first frame is put on it. Dropping that would change the gain.
    for (std::int64_t frame = first, at = place / up + 1 - reach; frame < frames; frame += up, at += down)
      result[std::max<std::int64_t>(frame, 0)] += weighted_sum(weights, &padded[at]);
  }
  return result;
}

}  // namespace mixtide::dsp
