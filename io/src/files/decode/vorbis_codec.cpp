#include <vorbis/codec.h>

#include <utility>

#include "io/src/files/decode/ogg.hpp"
#include "io/src/files/tags.hpp"
#include "io/src/files/vorbis_order.hpp"

namespace mixtide::detail {
namespace {

class VorbisCodec final : public PacketCodec {
 public:
  VorbisCodec() {
    vorbis_info_init(&info_);
    vorbis_comment_init(&comments_);
  }
  ~VorbisCodec() override {
    vorbis_block_clear(&block_);
    vorbis_dsp_clear(&state_);
    vorbis_comment_clear(&comments_);
    vorbis_info_clear(&info_);
  }

  Result<> read_header(int index, ogg_packet& packet, Setup& setup) override {
    setup.headers = 3;
    const bool is_last = index + 1 == setup.headers;
    if (vorbis_synthesis_headerin(&info_, &comments_, &packet) != 0 ||
        (is_last &&
         (vorbis_synthesis_init(&state_, &info_) != 0 || vorbis_block_init(&state_, &block_) != 0))) {
      return bad_file("the Ogg Vorbis file's header is damaged");
    }
    if (!is_last) return {};
    setup.description = {{static_cast<int>(info_.rate), info_.channels}, {"Ogg", "Vorbis", "ogg", 0, true}};
    for (int i = 0; i < comments_.comments; ++i) keep_tag(comments_.user_comments[i], setup.description.tags);
    vorbis_comment_clear(&comments_);  // Cover art may be in it.
    setup.pre_roll = vorbis_info_blocksize(&info_, 1);
    return {};
  }

  // Each block overlaps half of the one before.
  Frames duration(ogg_packet& packet) override {
    const long size = vorbis_packet_blocksize(&info_, &packet);
    if (size < 0) return -1;
    const long before = std::exchange(last_size_, size);
    return before == 0 ? 0 : (before + size) / 4;
  }

  std::span<const float> decode(ogg_packet& packet) override {
    // Told where the sound ends, the library would trim it by its own count.
    packet.granulepos = -1;
    packet.e_o_s = 0;
    if (vorbis_synthesis(&block_, &packet) != 0 || vorbis_synthesis_blockin(&state_, &block_) != 0) return {};
    float** planes = nullptr;
    const int count = vorbis_synthesis_pcmout(&state_, &planes);
    const int channels = info_.channels;
    samples_.resize(count * channels);
    for (int channel = 0; count > 0 && channel < channels; ++channel) {
      const float* plane = planes[vorbis_channel(channels, channel)];
      for (int frame = 0; frame < count; ++frame) samples_[frame * channels + channel] = plane[frame];
    }
    vorbis_synthesis_read(&state_, count);
    return samples_;
  }

  void reset() override {
    vorbis_synthesis_restart(&state_);
    last_size_ = 0;
  }

 private:
  vorbis_info info_{};
  vorbis_comment comments_{};
  vorbis_dsp_state state_{};
  vorbis_block block_{};
  long last_size_ = 0;
  std::vector<float> samples_;
};

}  // namespace

std::unique_ptr<PacketCodec> make_vorbis_codec() {
  return std::make_unique<VorbisCodec>();
}

}  // namespace mixtide::detail
