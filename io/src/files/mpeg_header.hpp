// The four bytes that start each frame of MPEG audio. Here a frame is that codec's block, and `length` counts
// samples.
#pragma once

#include <cstdint>
#include <optional>

namespace mixtide::detail {

/// The samples by which every MP3 decoder lags.
inline constexpr int mp3_decoder_delay = 529;

struct MpegHeader {
  int layer = 0;
  int rate = 0;
  int channels = 0;
  int bitrate =
      0;  ///< In kbit/s; 0 in a free-format stream, whose frames have a size that it does not state.
  int padding = 0;  ///< Bytes.

  /// Layers 2 and 3. Layer 1 is long out of use, and is what UTF-16 text looks like.
  static std::optional<MpegHeader> parse(std::uint32_t word) {
    constexpr int rates[] = {44100, 48000, 32000};
    constexpr int bitrates[][15] = {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
                                    {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
                                    {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    const auto bits = [&](unsigned lowest, unsigned mask) { return static_cast<int>(word >> lowest & mask); };
    const int version = bits(19, 3);
    const int layer = 4 - bits(17, 3);
    if (bits(21, 0x7ff) != 0x7ff || version == 1 || layer < 2 || layer > 3 || bits(12, 15) == 15 ||
        bits(10, 3) == 3) {
      return std::nullopt;
    }
    return MpegHeader{layer, rates[bits(10, 3)] / (version == 3 ? 1 : 4 - version), bits(6, 3) == 3 ? 1 : 2,
                      bitrates[version == 3 ? layer - 1 : 0][bits(12, 15)], bits(9, 1)};
  }

  bool is_mpeg1() const { return rate >= 32000; }
  int length() const { return layer == 3 && !is_mpeg1() ? 576 : 1152; }
  int bytes() const { return length() * 125 * bitrate / rate + padding; }
  /// Where a Xing header would be: after the side information.
  int xing_at() const { return is_mpeg1() == (channels == 1) ? 21 : is_mpeg1() ? 36 : 13; }
  bool continues(const MpegHeader& other) const {
    return layer == other.layer && rate == other.rate && channels == other.channels &&
           (bitrate == 0) == (other.bitrate == 0);
  }
};

}  // namespace mixtide::detail
