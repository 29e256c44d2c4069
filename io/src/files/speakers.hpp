// Channel layouts, as WAV channel masks.
#pragma once

#include <mixtide/audio_format.hpp>

#include "io/src/files/rate_converter.hpp"

namespace mixtide::detail {

/// A file's channel mask as AudioFormat::speakers: 0 if it is the usual layout, or does not name every
/// channel.
std::uint32_t unusual_speakers(std::uint32_t mask, int channels);

/// The fewest channels whose usual layout has a place for each of a format's, or else the most there are.
int usual_channels_for(const AudioFormat& format);

/// Shows a source in another layout. A channel goes to its own speaker, or is folded into left and right if
/// there is none. Mono goes to both.
FrameSource remixed(FrameSource source, const AudioFormat& from, const AudioFormat& to);

}  // namespace mixtide::detail
