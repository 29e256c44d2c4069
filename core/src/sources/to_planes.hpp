#pragma once

#include <span>

#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// Copies one clean channel out of interleaved frames.
inline void pick_channel(std::span<const float> samples, int channels, int channel, float* out) noexcept {
  for (std::size_t i = channel; i < samples.size(); i += channels) *out++ = clean_sample(samples[i]);
}

/// Splits interleaved frames of 1..8 channels into one or two clean planes, folding surround down.
inline void to_planes(std::span<const float> samples, int channels, Planes out) noexcept {
  const std::size_t frames = samples.size() / channels;
  if (channels == 1) {
    std::ranges::transform(samples, out[0], clean_sample);
  } else if (channels == 2) {
    for (std::size_t i = 0; i < frames; ++i) {
      out[0][i] = clean_sample(samples[2 * i]);
      out[1][i] = clean_sample(samples[2 * i + 1]);
    }
  } else {
    std::array<float, 512> stereo;
    for (std::size_t done = 0; done < frames; done += stereo.size() / 2) {
      const auto piece = std::span(stereo).first(std::min(stereo.size(), 2 * (frames - done)));
      fold_to_stereo(samples.subspan(done * channels), channels, piece);
      to_planes(piece, 2, {out[0] + done, out[1] + done});
    }
  }
}

}  // namespace mixtide::detail
