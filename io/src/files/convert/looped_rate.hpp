#pragma once

#include <mixtide/audio_format.hpp>

#include "io/src/files/rate_converter.hpp"

namespace mixtide::detail {

/// Shows a sound that loops at another rate, where its loop is `now`. The loop is converted as the endless
/// wave that it makes, stretched by under half a frame to a whole length, so its seam is as smooth as it was.
FrameSource looped_at_rate(const FrameSource& source, int channels, int from, int to, LoopPoints was,
                           LoopPoints now);

}  // namespace mixtide::detail
