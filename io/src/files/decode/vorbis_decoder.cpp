#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include <algorithm>
#include <cerrno>

#include "io/src/files/decode/ogg.hpp"
#include "io/src/files/vorbis_order.hpp"

namespace mixtide::detail {
namespace {

class VorbisDecoder final : public Decoder {
 public:
  using Decoder::Decoder;
  ~VorbisDecoder() override { ov_clear(&file_); }

  Result<Description> open() override {
    const ov_callbacks io{
        .read_func =
            [](void* bytes, std::size_t size, std::size_t count, void* from) {
              auto& source = *static_cast<ByteSource*>(from);
              const std::size_t done = source.read(bytes, size * count);
              // Only errno tells libvorbisfile a failure from the end, and it would search on for ever.
              errno = source.failure() ? EIO : 0;
              return done / size;
            },
        .seek_func =
            [](void* from, ogg_int64_t offset, int whence) {
              return static_cast<ByteSource*>(from)->seek(offset, whence) < 0 ? -1 : 0;
            },
        .close_func = nullptr,
        .tell_func = [](void* from) -> long { return static_cast<ByteSource*>(from)->tell(); },
    };
    if (ov_open_callbacks(&source(), &file_, nullptr, 0, io) != 0) {
      return bad_file("the Ogg Vorbis file is damaged, or cut short before any audio");
    }
    std::vector<OggLink> links;
    for (int link = 0; link < ov_streams(&file_); ++link) {
      const vorbis_info* info = ov_info(&file_, link);
      links.push_back({{static_cast<int>(info->rate), info->channels}, ov_pcm_total(&file_, link)});
    }
    const auto tag = [&](const char* name) { return vorbis_comment_query(ov_comment(&file_, 0), name, 0); };
    Description description = describe_ogg(source(), warnings(), links, tag, links_);
    description.encoding = {"Ogg", "Vorbis", "ogg", 0, true};
    channels_ = description.format.channels;
    return description;
  }

  Frames read(float* samples, Frames frames) override {
    float** planes = nullptr;
    int link = 0;
    long count = 0;
    while ((count = ov_read_float(&file_, &planes, static_cast<int>(frames), &link)) < 0) {
      warnings().add_damage(ogg_damage);
      if (count != OV_HOLE) return 0;
    }
    if (count == 0 || link >= links_) return 0;
    for (int channel = 0; channel < channels_; ++channel) {
      const float* plane = planes[vorbis_channel(channels_, channel)];
      for (long frame = 0; frame < count; ++frame) samples[frame * channels_ + channel] = plane[frame];
    }
    return count;
  }

  bool jump(Frames frame) override { return ov_pcm_seek(&file_, frame) == 0 && ov_pcm_tell(&file_) == frame; }

 private:
  OggVorbis_File file_{};
  int links_ = 0;
  int channels_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> make_vorbis_decoder(ByteSource& source, Warnings& warnings) {
  return std::make_unique<VorbisDecoder>(source, warnings);
}

}  // namespace mixtide::detail
