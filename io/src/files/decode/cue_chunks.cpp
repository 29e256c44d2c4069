// The cue points of WAV and AIFF.
#include <algorithm>

#include "io/src/files/bytes.hpp"
#include "io/src/files/decode/chunks.hpp"

namespace mixtide::detail {
namespace {

std::vector<CueChunkPoint> wav_cue_points(const Chunks& chunks) {
  constexpr std::size_t point_bytes = 24;
  const std::string_view list = chunks.body("adtl");
  std::map<std::uint64_t, std::string_view> labels;
  for (std::size_t at = 0; at + 12 <= list.size();) {
    const std::size_t size = std::min<std::uint64_t>(get_number(list, at + 4, 4, chunks.order), list.size());
    if (has_at(list, at, "labl") && size >= 4)
      labels.emplace(get_number(list, at + 8, 4, chunks.order), list.substr(at + 12, size - 4));
    // No id starts with a NUL, so this passes padding whether or not it is there, or is counted.
    at = std::min(list.find_first_not_of('\0', at + 8 + size), list.size());
  }
  const std::string_view cue = chunks.body("cue ");
  const auto field = [&](std::size_t at) { return get_number(cue, at, 4, chunks.order); };
  std::vector<CueChunkPoint> points;
  for (std::size_t at = 4; at + point_bytes <= cue.size() && points.size() < field(0); at += point_bytes) {
    // Some programs fill in only the place in the playing order.
    const std::uint64_t frame = field(at + 20) != 0 ? field(at + 20) : field(at + 4);
    points.push_back({field(at), static_cast<Frames>(frame), std::string(labels[field(at)])});
  }
  return points;
}

}  // namespace

std::vector<CueChunkPoint> aiff_markers(const Chunks& chunks) {
  const std::string_view markers = chunks.body("MARK");
  std::vector<CueChunkPoint> points;
  for (std::size_t at = 2; at + 6 <= markers.size(); at += 8 + get_big(markers, at + 6, 1) / 2 * 2) {
    points.push_back(
        {get_big(markers, at, 2), static_cast<Frames>(get_big(markers, at + 2, 4)),
         std::string(markers.substr(std::min(at + 7, markers.size()), get_big(markers, at + 6, 1)))});
  }
  return points;
}

std::vector<CueChunkPoint> cue_chunk_points(const Chunks& chunks) {
  if (chunks.form == "WAVE") return wav_cue_points(chunks);
  std::vector<CueChunkPoint> points = aiff_markers(chunks);
  points.resize(std::min<std::size_t>(points.size(), get_big(chunks.body("MARK"), 0, 2)));
  const std::string_view instrument = chunks.body("INST");
  for (const std::size_t loop : {8, 14}) {
    if (get_big(instrument, loop, 2) == 0) continue;
    std::erase_if(points, [&](const CueChunkPoint& point) {
      return point.id == get_big(instrument, loop + 2, 2) || point.id == get_big(instrument, loop + 4, 2);
    });
  }
  return points;
}

}  // namespace mixtide::detail
