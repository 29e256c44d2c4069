// ID3v2 tags. Their user-defined text is where editors and ffmpeg put an MP3's loop, and their chapters are
// its cue points.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <mixtide/music.hpp>

#include "io/src/files/decode/byte_source.hpp"

namespace mixtide::detail {

/// The size of the tag that starts with these ten bytes, or 0.
std::int64_t id3_bytes(std::string_view head);
/// Gives keep_tag() the user-defined text and the chapters of the tag at `offset`.
void read_id3(ByteSource& source, std::int64_t offset, std::vector<std::string>& tags);
/// A tag that holds these comments and chapters; empty if there are none.
std::string id3_for(std::vector<std::string> tags, const std::vector<Marker>& chapters);

}  // namespace mixtide::detail
