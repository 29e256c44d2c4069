// What Ogg Vorbis and Opus share. libsndfile decodes neither here: it reads only the first link of a chained
// file, hides the loop tags, and lands in the wrong place on many Vorbis seeks.
#pragma once

#include <functional>

#include "io/src/files/decode/decoder.hpp"

namespace mixtide::detail {

/// One of the sounds that are joined end to end in a chained file.
struct OggLink {
  AudioFormat format;
  Frames frames;
};

/// The format and length of the leading links that match the first, with the loop that the tags give. Warns
/// of links left out, and of a file that is cut short. `tag` gives a comment's value, or null. Sets `usable`
/// to the number of links to play.
Description describe_ogg(ByteSource& source, Warnings& warnings, std::span<const OggLink> links,
                         const std::function<const char*(const char*)>& tag, int& usable);

inline constexpr const char* ogg_damage =
    "the file is damaged: its Ogg pages have a gap, or two streams with one serial number were joined";

}  // namespace mixtide::detail
