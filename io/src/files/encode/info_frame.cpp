#include "io/src/files/encode/info_frame.hpp"

#include <algorithm>
#include <cmath>

#include "io/src/files/bytes.hpp"
#include "io/src/files/mpeg_header.hpp"

namespace mixtide::detail {
namespace {

constexpr int info_bytes = 156;

bool holds_info(const MpegHeader& header) {
  return header.bytes() >= header.xing_at() + info_bytes;
}

// The header of the smallest frame that does, found by trying every version, bitrate and rate.
std::uint32_t roomy_header(const MpegHeader& like) {
  for (std::uint32_t fields = 0;; ++fields) {
    const std::uint32_t word =
        0xffe30000U | (fields & 3U) << 19U | (fields >> 2U) << 10U | (like.channels == 1 ? 0xc0U : 0x40U);
    const std::optional<MpegHeader> header = MpegHeader::parse(word);
    if (header && header->rate == like.rate && holds_info(*header)) return word;
  }
}

std::uint32_t lame_checksum(std::string_view bytes) {
  std::uint32_t sum = 0;
  for (const unsigned char byte : bytes) {
    sum ^= byte;
    for (int bit = 0; bit < 8; ++bit) sum = sum >> 1U ^ ((sum & 1U) != 0 ? 0xa001U : 0);
  }
  return sum;
}

}  // namespace

std::string missing_info_frame(const WriteOptions& options, Frames frames, std::int64_t bytes) {
  constexpr Frames lame_delay = 576;
  const MpegHeader audio{3, options.rate, options.channels, *options.bitrate};
  if (holds_info(audio)) return {};
  const std::uint32_t word = roomy_header(audio);
  const int size = MpegHeader::parse(word)->bytes();
  const Frames count =
      std::llround(static_cast<double>(bytes) * audio.rate / (audio.length() * 125 * audio.bitrate));
  const Frames padding = std::max<Frames>(0, count * audio.length() - lame_delay - frames);

  std::string frame = big_bytes(word, 4);
  frame.resize(audio.xing_at());
  frame += "Info" + big_bytes(15, 4) + big_bytes(count, 4) + big_bytes(size + bytes, 4);
  for (int percent = 0; percent < 100; ++percent) frame += static_cast<char>(percent * 256 / 100);
  // A quality, the encoder, "constant bitrate", no lowpass or gains, and the bitrate.
  frame += big_bytes(0, 4) + "LAME3.100\1" + std::string(10, '\0') + big_bytes(audio.bitrate, 1);
  frame += big_bytes(lame_delay * 4096 + padding, 3) + big_bytes(0, 4) + big_bytes(size + bytes, 4) +
           big_bytes(0, 2);
  frame += big_bytes(lame_checksum(frame), 2);
  frame.resize(size);
  return frame;
}

}  // namespace mixtide::detail
