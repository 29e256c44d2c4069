#include "core/src/sources/sample_store.hpp"

#include <algorithm>

#include "core/src/sources/pick_channel.hpp"

namespace mixtide::detail {
namespace {

constexpr std::size_t store_padding = Source::padding;

/// To the nearest, in a way that compilers turn into vector code.
std::int16_t nearest_integer(float value) noexcept {
  return static_cast<std::int16_t>(static_cast<int>(value + std::copysign(0.5f, value)));
}

}  // namespace

void SampleStore::reserve(std::size_t frames, std::size_t most) {
  const auto grow = [&](auto& planes) {
    for (auto& plane : planes) {
      if (plane.capacity() < frames + 2 * store_padding)
        plane.reserve(std::clamp(plane.capacity() * 3 / 2, frames, most) + 2 * store_padding);
    }
  };
  grow(floats_);
  grow(integers_);
}

void SampleStore::fit(std::span<const float> samples) {
  const float per_unit = 1 / scale_;
  int outside = 0;
  for (const float sample : samples) {
    const float value = clean_sample(sample) * per_unit;
    const float held = std::clamp(value, -32768.0f, 32767.0f);
    outside |= static_cast<int>(value !=
                                (scale_ == exact_scale ? static_cast<float>(static_cast<int>(held)) : held));
  }
  if (outside == 0) return;
  float peak = 0;
  for (const float sample : samples) peak = std::max(peak, std::abs(clean_sample(sample)));
  // Each widening rounds the earlier samples again, so it goes far enough to be rare.
  const float wider = std::max(1.5f * scale_, peak / 32767);
  const float ratio = scale_ / wider;
  for (std::vector<std::int16_t>& plane : integers_) {
    for (std::int16_t& sample : plane) sample = nearest_integer(static_cast<float>(sample) * ratio);
  }
  scale_ = wider;
}

void SampleStore::append(std::span<const float> samples) {
  if (channels() == 0) return;
  const std::size_t stride = channels(), at = store_padding + frames_, added = samples.size() / stride;
  for (std::size_t c = 0; c < floats_.size(); ++c) {
    floats_[c].resize(at + added);
    pick_channel(samples, channels(), static_cast<int>(c), floats_[c].data() + at);
  }
  if (!integers_.empty()) fit(samples);
  const float per_unit = 1 / scale_;
  for (std::size_t c = 0; c < integers_.size(); ++c) {
    integers_[c].resize(at + added);
    std::int16_t* out = integers_[c].data() + at;
    for (std::size_t i = 0; i < added; ++i)
      out[i] = nearest_integer(clean_sample(samples[i * stride + c]) * per_unit);
  }
  frames_ += added;
}

void SampleStore::finish() {
  const auto pad = [&](auto& planes) {
    for (auto& plane : planes) {
      plane.resize(frames_ + 2 * store_padding);
      plane.shrink_to_fit();
    }
  };
  pad(floats_);
  pad(integers_);
}

void SampleStore::copy(int channel, Frames first, Frames count, float* out) const noexcept {
  if (integers_.empty()) {
    std::copy_n(floats_[channel].data() + store_padding + first, count, out);
    return;
  }
  const std::int16_t* from = integers_[channel].data() + store_padding + first;
  std::transform(from, from + count, out, [scale = scale_](float sample) { return sample * scale; });
}

ClipPlanes SampleStore::planes() const noexcept {
  const auto start = [](const auto& plane) {
    return reinterpret_cast<const std::byte*>(plane.data() + store_padding);
  };
  if (integers_.empty()) return {{start(floats_.front()), start(floats_.back())}};
  return {{start(integers_.front()), start(integers_.back())}, true, scale_};
}

}  // namespace mixtide::detail
