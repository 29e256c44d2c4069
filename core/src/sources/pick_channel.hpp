#pragma once

#include <span>

#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// Copies one clean channel out of interleaved frames.
inline void pick_channel(std::span<const float> samples, int channels, int channel, float* out) noexcept {
  for (std::size_t i = channel; i < samples.size(); i += channels) *out++ = clean_sample(samples[i]);
}

}  // namespace mixtide::detail
