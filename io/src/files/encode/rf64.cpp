#include "io/src/files/encode/rf64.hpp"

#include "io/src/files/bytes.hpp"

namespace mixtide::detail {

std::string to_rf64_header(std::string_view wav_header, std::uint64_t file_bytes, Frames frames) {
  const std::string see_ds64 = number_bytes(UINT32_MAX, 4);
  std::string chunks;
  std::uint64_t frame_bytes = 0;
  for (std::string_view rest = wav_header.substr(12); rest.size() > 8;) {
    const std::string_view chunk = rest.substr(0, 8 + get_number(rest, 4, 4));
    if (chunk.starts_with("fmt ")) frame_bytes = get_number(chunk, 20, 2);
    if (!chunk.starts_with("JUNK")) chunks += chunk;
    rest.remove_prefix(chunk.size());
  }
  return "RF64" + see_ds64 + "WAVEds64" + number_bytes(ds64_bytes, 4) + number_bytes(file_bytes - 8, 8) +
         number_bytes(frames * frame_bytes, 8) + number_bytes(frames, 8) + number_bytes(0, 4) + chunks +
         "data" + see_ds64;
}

}  // namespace mixtide::detail
