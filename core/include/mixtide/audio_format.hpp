#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <mixtide/export.h>
#include <mixtide/limits.hpp>
#include <mixtide/result.hpp>
#include <mixtide/units.hpp>

namespace mixtide {

/// The part of a sound that repeats, in the sound's own frames. `end` is exclusive.
struct LoopPoints {
  Frames start = 0;
  Frames end = 0;
  bool operator==(const LoopPoints&) const = default;
};

/// Describes interleaved float samples. Channels are in WAV order: L R; L R C; L R SL SR; L R C SL SR;
/// L R C LFE SL SR; L R C LFE BC SL SR; L R C LFE BL BR SL SR.
struct AudioFormat {
  int rate = 48000;
  int channels = 1;
  std::optional<LoopPoints> loop{};  ///< The sound's own loop points, if it has any.
  /// For a file, clip or stream with another layout of 3 or more channels, its WAV channel mask: one bit for
  /// each channel, rising. Otherwise 0.
  std::uint32_t speakers = 0;
  bool operator==(const AudioFormat&) const = default;
};

/// Fails, naming the limit, on a rate or channel count that Mixtide does not take.
MIXTIDE_API Result<> check_format(const AudioFormat& format, int min_rate = limits::min_rate);

/// The WAV channel mask of a format within the limits: its own `speakers`, or the usual ones for its
/// channels.
MIXTIDE_API std::uint32_t speakers_of(const AudioFormat& format) noexcept;

/// Folds interleaved frames of 2..8 channels into interleaved stereo, which may start at the same address.
/// Quad gives (L + SL) / 2; other layouts L + sqrt(1/2) (C + left surrounds), with LFE dropped.
/// `speakers` is as in AudioFormat.
MIXTIDE_API void fold_to_stereo(std::span<const float> samples, int channels, std::span<float> stereo,
                                std::uint32_t speakers = 0) noexcept;

}  // namespace mixtide
