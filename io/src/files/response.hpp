#pragma once

#include <fmt/core.h>

#include <mixtide/audio_format.hpp>

namespace mixtide::detail {

/// Refuses a sound that says it is too long for a convolution.
inline Result<> check_response(const AudioFormat& format, std::optional<Frames> frames) {
  const double seconds = static_cast<double>(frames.value_or(0)) / format.rate;
  if (seconds <= limits::response_seconds) return {};
  return Error(ErrorCode::limit, fmt::format("{:.1f} s is past the limit of {} s for a response", seconds,
                                             limits::response_seconds));
}

}  // namespace mixtide::detail
