// Vorbis comments, which Ogg Vorbis, Opus and FLAC share. Each is KEY=value.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/src/files/decode/decoder.hpp"

namespace mixtide::detail {

/// Adds a comment to `tags` if it is one that Mixtide reads.
void keep_tag(std::string_view comment, std::vector<std::string>& tags);
/// Those in a comment header, from its vendor string on.
std::vector<std::string> read_tags(std::string_view header);

/// A number, or [hours:]minutes:seconds.
std::optional<double> parse_clock(std::string_view text);
/// The loop that a part's tags give, in its frames. An end of 0 is the sound's.
std::optional<LoopPoints> tagged_loop(const Description& part, Warnings& warnings);
/// The channel mask that they give, or 0.
std::uint32_t tagged_speakers(const Description& part);

/// The comments that state a format's loop and speakers, and these markers.
std::vector<std::string> tags_for(const AudioFormat& format, const std::vector<Marker>& markers);

}  // namespace mixtide::detail
