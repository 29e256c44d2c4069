// The chunks of WAV and AIFF, as programs really write them: in any order, with or without their padding, and
// with sizes that were never filled in.
#pragma once

#include <bit>
#include <map>

#include "io/src/files/decode/decoder.hpp"

namespace mixtide::detail {

struct Chunks {
  std::string form;  ///< WAVE, AIFF or AIFC.
  std::endian order;
  std::map<std::string, std::string>
      bodies{};               ///< By id, the first of each that Mixtide reads; all `adtl` lists as one.
  std::int64_t audio_at = 0;  ///< 0 if there is no chunk of audio.
  std::int64_t audio_bytes = 0;
  std::vector<std::string> tags{};  ///< From a chunk of ID3.
  bool cut_short = false;

  /// Empty if there is no such chunk.
  std::string_view body(const std::string& id) const {
    const auto found = bodies.find(id);
    return found == bodies.end() ? std::string_view() : found->second;
  }
};

/// Warns if the audio is cut short.
Chunks read_chunks(ByteSource& source, Warnings& warnings);

/// All that an AIFF's `MARK` holds.
std::vector<CueChunkPoint> aiff_markers(const Chunks& chunks);
/// A WAV's cue points, or an AIFF's markers but for the ends of its loops.
std::vector<CueChunkPoint> cue_chunk_points(const Chunks& chunks);

}  // namespace mixtide::detail
