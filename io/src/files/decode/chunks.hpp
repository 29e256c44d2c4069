// The part of WAV and AIFF that libsndfile passes over in silence: whether the stated length is true.
#pragma once

#include <string_view>

#include "io/src/files/decode/decoder.hpp"

namespace mixtide::detail {

bool is_wav(std::string_view head);
bool is_aiff(std::string_view head);

enum class Payload { samples, mpeg };

/// Finds the audio of a WAV or AIFF. Warns if it is cut short, and mends a length that was never filled in,
/// as when the file was written to a pipe. For MP3 in a WAV, narrows `source` to the MP3.
Result<Payload> prepare_chunks(ByteSource& source, Warnings& warnings);

}  // namespace mixtide::detail
