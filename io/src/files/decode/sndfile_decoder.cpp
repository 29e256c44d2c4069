#include <fmt/core.h>

#include <algorithm>

#include "io/src/files/bytes.hpp"
#include "io/src/files/decode/decoder.hpp"
#include "io/src/files/sndfile_handle.hpp"

namespace mixtide::detail {
namespace {

Encoding sndfile_encoding(int format) {
  Encoding encoding;
  SF_FORMAT_INFO codec{.format = format & SF_FORMAT_SUBMASK, .name = "unknown", .extension = nullptr};
  switch (codec.format) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8: encoding.bits = 8; break;
    case SF_FORMAT_PCM_16: encoding.bits = 16; break;
    case SF_FORMAT_PCM_24: encoding.bits = 24; break;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_FLOAT: encoding.bits = 32; break;
    case SF_FORMAT_DOUBLE: encoding.bits = 64; break;
    default: sf_command(nullptr, SFC_GET_FORMAT_INFO, &codec, sizeof codec);
  }
  const bool is_float = codec.format == SF_FORMAT_FLOAT || codec.format == SF_FORMAT_DOUBLE;
  encoding.codec =
      encoding.bits > 0 ? fmt::format("{}-bit {}", encoding.bits, is_float ? "float" : "PCM") : codec.name;
  return encoding;
}

/// The samples of AIFF, and of a WAV that is not plain.
class SndfileDecoder final : public Decoder {
 public:
  SndfileDecoder(ByteSource& source, Warnings& warnings, TidyFile file)
      : Decoder(source, warnings), shown_(std::move(file)) {}

  Result<Description> open() override {
    SF_VIRTUAL_IO io{
        .get_filelen = [](void* self) { return of(self).size(); },
        .seek = [](sf_count_t offset, int whence, void* self) { return of(self).seek(offset, whence); },
        .read = [](void* bytes, sf_count_t count, void* self) { return of(self).read_bytes(bytes, count); },
        .write = nullptr,
        .tell = [](void* self) { return of(self).offset_; },
    };
    SF_INFO info{};
    file_.reset();
    offset_ = 0;
    position_ = 0;
    {
      const std::lock_guard lock(sndfile_open_mutex);
      opening_ = true;
      file_.reset(sf_open_virtual(&io, SFM_READ, &info, this));
      opening_ = false;
      if (!file_) {
        return bad_file(fmt::format("its header describes no samples that can be decoded (libsndfile: {})",
                                    sf_strerror(nullptr)));
      }
    }
    channels_ = info.channels;
    seekable_ = info.seekable != 0;
    return Description{{info.samplerate, channels_},
                       sndfile_encoding(info.format),
                       std::min<Frames>(info.frames, shown_.frames)};
  }

  DecodedBlock next() override {
    constexpr Frames block_frames = 2048;
    samples_.resize(block_frames * channels_);
    const Frames count = file_ ? sf_readf_float(file_.get(), samples_.data(), block_frames) : 0;
    if (count <= 0) warnings().add_gap();
    position_ += count;
    return {position_ - count, std::span(samples_).first(count * channels_)};
  }

  // A codec that leans on all of its past, such as GSM, can only start again.
  void jump(Frames frame) override {
    if (seekable_ && file_ && sf_seek(file_.get(), frame, SEEK_SET) == frame) {
      position_ = frame;
    } else if (seekable_ || frame < position_) {
      open();
    }
  }

 private:
  static SndfileDecoder& of(void* self) { return *static_cast<SndfileDecoder*>(self); }

  sf_count_t size() const { return std::ssize(shown_.header) + source().size() + shown_.padding; }

  sf_count_t seek(sf_count_t offset, int whence) {
    const sf_count_t target = seek_target(offset, whence, offset_, size());
    return target < 0 ? -1 : offset_ = target;
  }

  // A game's File may block, which must not hold up other opens. The error is set only after the last read.
  sf_count_t read_bytes(void* bytes, sf_count_t count) {
    count = std::max<sf_count_t>(0, std::min(count, size() - offset_));
    auto* out = static_cast<char*>(bytes);
    const sf_count_t header_size = std::ssize(shown_.header);
    sf_count_t done = offset_ < header_size ? shown_.header.copy(out, count, offset_) : 0;
    if (opening_) sndfile_open_mutex.unlock();
    done += source().read(offset_ + done - header_size, out + done, count - done);
    if (opening_) sndfile_open_mutex.lock();
    if (source().failure()) return 0;
    std::fill(out + done, out + count, 0);
    offset_ += count;
    return count;
  }

  TidyFile shown_;
  sf_count_t offset_ = 0;
  bool opening_ = false;
  bool seekable_ = false;
  int channels_ = 0;
  Frames position_ = 0;
  std::vector<float> samples_;
  SndfileHandle file_;
};

}  // namespace

std::unique_ptr<Decoder> make_sndfile_decoder(ByteSource& source, Warnings& warnings, TidyFile file) {
  return std::make_unique<SndfileDecoder>(source, warnings, std::move(file));
}

}  // namespace mixtide::detail
