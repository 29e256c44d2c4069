// Vorbis straight from libvorbisenc, since libsndfile can set neither a bitrate nor the loop tags.
#include <vorbis/vorbisenc.h>

#include <array>
#include <string>

#include "io/src/files/encode/encoder.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/encode/ogg_output.hpp"
#include "io/src/files/tags.hpp"
#include "io/src/files/vorbis_order.hpp"

namespace mixtide::detail {
namespace {

class VorbisEncoder final : public Encoder {
 public:
  VorbisEncoder(AtomicFile& file, const WriteOptions& options, int serial)
      : output_(file, serial), options_(options) {
    vorbis_info_init(&info_);
  }

  ~VorbisEncoder() override {
    vorbis_block_clear(&block_);
    vorbis_dsp_clear(&state_);
    vorbis_info_clear(&info_);
  }

  Result<> open() override {
    constexpr float default_quality = 0.4f;  // About 128 kbit/s for stereo at 44.1 kHz.
    const int error =
        options_.bitrate
            ? vorbis_encode_init(&info_, options_.channels, options_.rate, -1, *options_.bitrate * 1000L, -1)
            : vorbis_encode_init_vbr(&info_, options_.channels, options_.rate, default_quality);
    if (error != 0 || vorbis_analysis_init(&state_, &info_) != 0 ||
        vorbis_block_init(&state_, &block_) != 0) {
      return Error(ErrorCode::output,
                   "the Vorbis encoder does not take this rate, channel count and bitrate");
    }

    vorbis_comment tags;
    vorbis_comment_init(&tags);
    for (const std::string& tag : tags_for(format_of(options_), options_.markers))
      vorbis_comment_add(&tags, tag.c_str());
    std::array<ogg_packet, 3> headers{};
    vorbis_analysis_headerout(&state_, &tags, &headers[0], &headers[1], &headers[2]);
    for (const ogg_packet& header : headers) output_.write(header, &header == &headers.back());
    vorbis_comment_clear(&tags);
    return {};
  }

  Result<> write(std::span<float> samples) override {
    const int channels = options_.channels;
    const int frames = static_cast<int>(samples.size()) / channels;
    float** planes = vorbis_analysis_buffer(&state_, frames);
    for (int channel = 0; channel < channels; ++channel) {
      float* plane = planes[vorbis_channel(channels, channel)];
      for (int frame = 0; frame < frames; ++frame) plane[frame] = samples[frame * channels + channel];
    }
    encode(frames);
    return {};
  }

  Result<> finish() override {
    encode(0);
    return {};
  }

 private:
  // No frames ends the stream.
  void encode(int frames) {
    vorbis_analysis_wrote(&state_, frames);
    while (vorbis_analysis_blockout(&state_, &block_) == 1) {
      vorbis_analysis(&block_, nullptr);
      vorbis_bitrate_addblock(&block_);
      ogg_packet packet;
      while (vorbis_bitrate_flushpacket(&state_, &packet) == 1) output_.write(packet, packet.e_o_s != 0);
    }
  }

  OggOutput output_;
  WriteOptions options_;
  vorbis_info info_{};
  vorbis_dsp_state state_{};
  vorbis_block block_{};
};

}  // namespace

std::unique_ptr<Encoder> make_vorbis_encoder(AtomicFile& file, const WriteOptions& options, int serial) {
  return std::make_unique<VorbisEncoder>(file, options, serial);
}

// The library has no call that gives the range, but trying one is only a look in a table.
std::vector<int> vorbis_bitrates(int rate, int channels) {
  std::vector<int> allowed;
  for (int bitrate = 1; bitrate <= 256 * channels; ++bitrate) {
    vorbis_info info;
    vorbis_info_init(&info);
    if (vorbis_encode_setup_managed(&info, channels, rate, -1, bitrate * 1000L, -1) == 0)
      allowed.push_back(bitrate);
    vorbis_info_clear(&info);
  }
  return allowed;
}

}  // namespace mixtide::detail
