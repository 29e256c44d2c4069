#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace mixtide {

/// A count of frames, or a place on a clock that counts them. A frame is one sample of every channel.
using Frames = std::int64_t;

/// A length of time. Any std::chrono duration converts to it.
using Seconds = std::chrono::duration<double>;

/// How long a change takes. Left empty it is the call's own short default, or no time at all for a voice or
/// bus that is not sounding.
using Over = std::optional<Seconds>;

}  // namespace mixtide
