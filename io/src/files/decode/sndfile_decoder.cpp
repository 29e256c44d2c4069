#include <fmt/core.h>

#include <algorithm>

#include "io/src/files/decode/decoder.hpp"
#include "io/src/files/sndfile_handle.hpp"

namespace mixtide::detail {
namespace {

Encoding complete(Encoding encoding, int format) {
  if (encoding.container == "FLAC") {
    return {"FLAC", fmt::format("{}-bit FLAC", encoding.bits), "flac", encoding.bits, true};
  }
  encoding.extension = encoding.container == "WAV" ? "wav" : "aiff";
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

class SndfileDecoder final : public Decoder {
 public:
  SndfileDecoder(ByteSource& source, Warnings& warnings, Encoding known)
      : Decoder(source, warnings), known_(std::move(known)) {}

  Result<Description> open() override {
    SF_VIRTUAL_IO io{
        .get_filelen = [](void* self) -> sf_count_t { return of(self).source().size(); },
        .seek = [](sf_count_t offset, int whence, void* self) -> sf_count_t {
          return of(self).source().seek(offset, whence);
        },
        .read = [](void* bytes, sf_count_t count, void* self) { return of(self).read_bytes(bytes, count); },
        .write = nullptr,
        .tell = [](void* self) -> sf_count_t { return of(self).source().tell(); },
    };
    SF_INFO info{};
    {
      const std::lock_guard lock(sndfile_open_mutex);
      opening_ = true;
      file_.reset(sf_open_virtual(&io, SFM_READ, &info, this));
      opening_ = false;
      if (!file_) {
        return bad_file(
            fmt::format("the {} file is damaged, cut short or of an unsupported kind (libsndfile: {})",
                        known_.container, sf_strerror(nullptr)));
      }
    }

    Description description{.format = {info.samplerate, info.channels},
                            .encoding = complete(known_, info.format)};
    length_ = info.frames;
    if (info.frames != SF_COUNT_MAX) description.frames = info.frames;
    SF_INSTRUMENT sampler{};
    if (known_.container == "WAV" &&
        sf_command(file_.get(), SFC_GET_INSTRUMENT, &sampler, sizeof sampler) == SF_TRUE &&
        sampler.loop_count > 0) {
      // libsndfile has already made the end exclusive.
      description.format.loop = {sampler.loops[0].start, sampler.loops[0].end};
      if (sampler.loops[0].mode != SF_LOOP_FORWARD)
        warnings().add("its loop is not a forward one, but plays forward");
    }
    return description;
  }

  Frames read(float* samples, Frames frames) override {
    // Reading on past the declared end of a FLAC would take a trailing tag for damage.
    const Frames count = sf_readf_float(file_.get(), samples, std::min(frames, length_ - position_));
    position_ += count;
    if (sf_error(file_.get()) != SF_ERR_NO_ERROR) {
      warnings().add_damage("the file is cut short or damaged: part of its audio cannot be decoded");
    }
    return count;
  }

  bool jump(Frames frame) override {
    position_ = frame;
    return sf_seek(file_.get(), frame, SEEK_SET) == frame;
  }

 private:
  static SndfileDecoder& of(void* self) { return *static_cast<SndfileDecoder*>(self); }

  // A game's File may block, which must not hold up other opens. The error is set only after the last read.
  sf_count_t read_bytes(void* bytes, sf_count_t count) {
    if (opening_) sndfile_open_mutex.unlock();
    const std::size_t done = source().read(bytes, count);
    if (opening_) sndfile_open_mutex.lock();
    return done;
  }

  Encoding known_;
  bool opening_ = false;
  Frames length_ = 0;
  Frames position_ = 0;
  SndfileHandle file_;
};

}  // namespace

std::unique_ptr<Decoder> make_sndfile_decoder(ByteSource& source, Warnings& warnings, Encoding known) {
  return std::make_unique<SndfileDecoder>(source, warnings, std::move(known));
}

}  // namespace mixtide::detail
