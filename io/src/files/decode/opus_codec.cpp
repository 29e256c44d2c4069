#include <opus_multistream.h>

#include <algorithm>

#include "io/src/files/bytes.hpp"
#include "io/src/files/decode/ogg.hpp"
#include "io/src/files/tags.hpp"
#include "io/src/files/vorbis_order.hpp"

namespace mixtide::detail {
namespace {

class OpusCodec final : public PacketCodec {
 public:
  ~OpusCodec() override { opus_multistream_decoder_destroy(decoder_); }

  // The headers are laid out in RFC 7845.
  Result<> read_header(int index, ogg_packet& packet, Setup& setup) override {
    const Error damaged = bad_file("the Opus file's header is damaged");
    const std::string_view header = packet_bytes(packet);
    if (index == 1) {
      if (!header.starts_with("OpusTags")) return damaged;
      setup.description.tags = read_tags(header.substr(8));
      return {};
    }
    const auto field = [&](std::size_t at, std::size_t size = 1) {
      return static_cast<int>(get_number(header, at, size));
    };
    channels_ = field(9);
    const int family = field(18);
    if (family > 1 || channels_ > limits::channels) {
      return bad_file(
          "Opus with discrete or ambisonic channels, or past the limit of 8 channels, is not supported");
    }
    std::array<unsigned char, limits::channels> mapping{0, 1};
    for (int c = 0; family == 1 && c < channels_; ++c) mapping[c] = field(21 + vorbis_channel(channels_, c));
    decoder_ =
        opus_multistream_decoder_create(rate, channels_, family == 1 ? field(19) : 1,
                                        family == 1 ? field(20) : channels_ - 1, mapping.data(), nullptr);
    if (decoder_ == nullptr) return damaged;
    opus_multistream_decoder_ctl(decoder_, OPUS_SET_GAIN(static_cast<std::int16_t>(field(16, 2))));
    setup = {.description = {.format = {rate, channels_},
                             .encoding = {"Ogg", "Opus", "opus", 0, true},
                             .tag_rate = field(12, 4)},
             .headers = 2,
             .delay = field(10, 2),
             .pre_roll =
                 rate / 2};  // The decoder's state only converges, and the usual 80 ms are too few to match.
    return {};
  }

  Frames duration(ogg_packet& packet) override {
    return opus_packet_get_nb_samples(packet.packet, static_cast<opus_int32>(packet.bytes), rate);
  }

  std::span<const float> decode(ogg_packet& packet) override {
    const auto room = static_cast<int>(duration(packet));
    samples_.resize(room * channels_);
    const int count = opus_multistream_decode_float(
        decoder_, packet.packet, static_cast<opus_int32>(packet.bytes), samples_.data(), room, 0);
    return std::span(samples_).first(std::max(count, 0) * channels_);
  }

  void reset() override { opus_multistream_decoder_ctl(decoder_, OPUS_RESET_STATE); }

 private:
  static constexpr int rate = 48000;  // Whatever the file was made from.

  OpusMSDecoder* decoder_ = nullptr;
  int channels_ = 0;
  std::vector<float> samples_;
};

}  // namespace

std::unique_ptr<PacketCodec> make_opus_codec() {
  return std::make_unique<OpusCodec>();
}

}  // namespace mixtide::detail
