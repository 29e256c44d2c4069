// MP3 straight from libmpg123. Through libsndfile it stops at an estimated length, and prints its complaints.
#include <fmt/core.h>
#include <mpg123.h>

#include "io/src/files/bytes.hpp"
#include "io/src/files/decode/decoder.hpp"

namespace mixtide::detail {
namespace {

/// The size of the stream as a Xing or Info header states it, if there is one that also counts the frames.
std::optional<std::int64_t> stated_bytes(std::string_view head) {
  // It follows the first frame's side information, whose size goes by version and channels.
  for (const std::size_t at : {13, 21, 36}) {
    if ((has_at(head, at, "Xing") || has_at(head, at, "Info")) && (get_number(head, at + 7, 1) & 3U) == 3) {
      return get_number(head, at + 12, 4, std::endian::big);
    }
  }
  return std::nullopt;
}

class MpegDecoder final : public Decoder {
 public:
  MpegDecoder(ByteSource& source, Warnings& warnings, bool inside_wav)
      : Decoder(source, warnings), inside_wav_(inside_wav) {}
  ~MpegDecoder() override { mpg123_delete(handle_); }

  Result<Description> open() override {
    if (handle_ == nullptr) return Error(ErrorCode::limit, "out of memory");
    mpg123_param(handle_, MPG123_FLAGS,
                 MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2, 0);
    // A positive size fixes the seek index, which then thins itself out as the file goes on.
    mpg123_param(handle_, MPG123_INDEX_SIZE, 4096, 0);
    mpg123_replace_reader_handle(
        handle_,
        [](void* from, void* bytes, std::size_t count) -> ssize_t {
          return static_cast<ByteSource*>(from)->read(bytes, count);
        },
        [](void* from, off_t offset, int whence) -> off_t {
          return static_cast<ByteSource*>(from)->seek(offset, whence);
        },
        nullptr);

    const std::optional<std::int64_t> stated = stated_bytes(source().peek(0, 64));
    mpg123_frameinfo info{};
    if ((!stated && !frames_follow_one_another()) || !start() || mpg123_info(handle_, &info) != MPG123_OK) {
      return bad_file(
          stated ? "the MP3 file is cut short before any audio"
                 : "this is not audio in a supported format (WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3)");
    }
    // Damage, or a tag between two joined files, may be any length.
    mpg123_param(handle_, MPG123_RESYNC_LIMIT, -1, 0);

    const std::string extension = inside_wav_ ? "wav" : fmt::format("mp{}", info.layer);
    Description description{
        .format = format_,
        .encoding = {inside_wav_ ? "WAV" : "MPEG", fmt::format("MP{}", info.layer), extension, 0, true},
        // A frame's data may start in earlier frames: at the lowest bitrates 9 back in MPEG-1, and 85 in
        // MPEG-2.
        .pre_roll = info.version == MPG123_1_0 ? 12 * 1152 : 88 * 576};
    // With no such header the length is a guess from the first bitrate, and a file with more bytes than an
    // ID3v1 tag accounts for may be several joined together.
    constexpr std::int64_t id3v1_bytes = 128;
    if (stated && *stated > source().size()) {
      warnings().add_damage(fmt::format("the file is cut short: it holds {} of its {} bytes of audio",
                                        source().size(), *stated));
    } else if (stated && source().size() - *stated <= id3v1_bytes && mpg123_length(handle_) >= 0) {
      description.frames = mpg123_length(handle_);
    }
    return description;
  }

  Frames read(float* samples, Frames frames) override {
    const std::size_t frame_bytes = format_.channels * sizeof(float);
    std::size_t done = 0;
    while (done == 0 && !changed_) {
      const int status = mpg123_read(handle_, samples, frames * frame_bytes, &done);
      if (status == MPG123_NEW_FORMAT) {
        check_format_holds();
      } else if (status != MPG123_OK) {
        if (status != MPG123_DONE)
          warnings().add_damage("the file is cut short or damaged: its last frame is incomplete");
        break;
      }
    }
    return done / frame_bytes;
  }

  bool jump(Frames frame) override {
    if (changed_ || mpg123_seek(handle_, frame, SEEK_SET) != frame) return false;
    return current_format() == format_;
  }

 private:
  bool start() {
    source().seek(0, SEEK_SET);
    if (mpg123_open_handle(handle_, &source()) != MPG123_OK) return false;
    format_ = current_format();
    return format_.rate > 0;
  }

  // A rate of 0 if there is no frame to tell.
  AudioFormat current_format() {
    long rate = 0;
    int channels = 0;
    int encoding = 0;
    if (mpg123_getformat(handle_, &rate, &channels, &encoding) != MPG123_OK ||
        encoding != MPG123_ENC_FLOAT_32)
      rate = 0;
    return {static_cast<int>(rate), channels};
  }

  void check_format_holds() {
    const AudioFormat next = current_format();
    changed_ = next != format_;
    if (changed_) {
      warnings().add(fmt::format("the file changes to {} Hz and {} channels part way; the rest is left out",
                                 next.rate, next.channels));
    }
  }

  // Eleven set bits turn up in any picture or archive. A run of frames that each start where the last one
  // ended does not.
  bool frames_follow_one_another() {
    constexpr int frames_tried = 12;
    constexpr int joins_needed = 6;
    source().seek(0, SEEK_SET);
    if (mpg123_open_handle(handle_, &source()) != MPG123_OK) return false;
    int joins = 0;
    off_t expected = 0;
    for (int frame = 0; frame < frames_tried && joins < joins_needed; ++frame) {
      const int status = mpg123_framebyframe_next(handle_);
      mpg123_frameinfo info{};
      if ((status != MPG123_OK && status != MPG123_NEW_FORMAT) || mpg123_info(handle_, &info) != MPG123_OK) {
        return joins >= 2 && joins >= frame - 1;  // A very short sound.
      }
      if (info.layer == 1) return false;  // Long out of use, and what UTF-16 text looks like.
      if (mpg123_framepos(handle_) == expected) ++joins;
      expected = mpg123_framepos(handle_) + info.framesize;
    }
    return joins == joins_needed;
  }

  mpg123_handle* handle_ = mpg123_new(nullptr, nullptr);
  bool inside_wav_;
  AudioFormat format_;
  bool changed_ = false;
};

}  // namespace

std::unique_ptr<Decoder> make_mpeg_decoder(ByteSource& source, Warnings& warnings, bool inside_wav) {
  return std::make_unique<MpegDecoder>(source, warnings, inside_wav);
}

}  // namespace mixtide::detail
