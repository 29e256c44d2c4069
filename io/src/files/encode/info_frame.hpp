// The first frame of a gapless MP3, which states the length. At low bitrates a frame is too small to hold it
// and LAME writes none, so one of a higher bitrate goes in front.
#pragma once

#include <string>

#include <mixtide/audio_writer.hpp>

namespace mixtide::detail {

/// The frame for `frames` of sound that LAME made into `bytes`, with one size whatever they are. Empty if
/// LAME writes its own.
std::string missing_info_frame(const WriteOptions& options, Frames frames, std::int64_t bytes);

}  // namespace mixtide::detail
