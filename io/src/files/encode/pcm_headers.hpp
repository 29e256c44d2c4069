// All of a WAV or AIFF up to its samples. For given options, a header has one size whatever the length.
#pragma once

#include <string>

#include <mixtide/audio_writer.hpp>

namespace mixtide::detail {

/// Past 4 GiB it is that of RF64.
std::string wav_header(const WriteOptions& options, Frames frames);
std::string aiff_header(const WriteOptions& options, Frames frames);

}  // namespace mixtide::detail
