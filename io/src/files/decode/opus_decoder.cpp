#include <opusfile.h>

#include <algorithm>

#include "io/src/files/decode/ogg.hpp"
#include "io/src/files/vorbis_order.hpp"

namespace mixtide::detail {
namespace {

// Opus always runs at this rate, whatever it was made from.
constexpr int opus_rate = 48000;

class OggOpusDecoder final : public Decoder {
 public:
  using Decoder::Decoder;
  ~OggOpusDecoder() override { op_free(file_); }

  Result<Description> open() override {
    const OpusFileCallbacks io{
        .read =
            [](void* from, unsigned char* bytes, int count) {
              return static_cast<int>(static_cast<ByteSource*>(from)->read(bytes, count));
            },
        .seek = [](void* from, opus_int64 offset,
                   int whence) { return static_cast<ByteSource*>(from)->seek(offset, whence) < 0 ? -1 : 0; },
        .tell = [](void* from) -> opus_int64 { return static_cast<ByteSource*>(from)->tell(); },
        .close = nullptr,
    };
    int error = 0;
    file_ = op_open_callbacks(&source(), &io, nullptr, 0, &error);
    if (error == OP_EIMPL) {
      return bad_file(
          "Opus with discrete or ambisonic channels, or past the limit of 8 channels, is not supported");
    }
    if (file_ == nullptr) return bad_file("the Opus file is damaged, or cut short before any audio");

    std::vector<OggLink> links(op_link_count(file_));
    for (int link = 0; link < std::ssize(links); ++link) {
      links[link] = {{opus_rate, op_channel_count(file_, link)}, op_pcm_total(file_, link)};
    }
    const auto tag = [&](const char* name) { return opus_tags_query(op_tags(file_, 0), name, 0); };
    Description description = describe_ogg(source(), warnings(), links, tag, links_);
    description.encoding = {"Ogg", "Opus", "opus", 0, true};
    // The decoder's state only converges after a jump. libopusfile's own 80 ms are too few to match.
    description.pre_roll = opus_rate / 2;
    channels_ = description.format.channels;
    return description;
  }

  Frames read(float* samples, Frames frames) override {
    int link = 0;
    int count = 0;
    while ((count = op_read_float(file_, samples, static_cast<int>(frames * channels_), &link)) < 0) {
      warnings().add_damage(ogg_damage);
      if (count != OP_HOLE) return 0;
    }
    if (link >= links_) return 0;
    if (channels_ > 2) {
      std::array<float, limits::channels> coded{};
      for (float* frame = samples; frame < samples + count * channels_; frame += channels_) {
        std::copy_n(frame, channels_, coded.begin());
        for (int channel = 0; channel < channels_; ++channel)
          frame[channel] = coded[vorbis_channel(channels_, channel)];
      }
    }
    return count;
  }

  bool jump(Frames frame) override { return op_pcm_seek(file_, frame) == 0 && op_pcm_tell(file_) == frame; }

 private:
  OggOpusFile* file_ = nullptr;
  int links_ = 0;
  int channels_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> make_opus_decoder(ByteSource& source, Warnings& warnings) {
  return std::make_unique<OggOpusDecoder>(source, warnings);
}

}  // namespace mixtide::detail
