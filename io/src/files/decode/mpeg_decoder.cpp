// MP3 and MP2, fed to libmpg123 a frame at a time.
#include <fmt/core.h>
#include <mpg123.h>

#include <algorithm>

#include "io/src/files/decode/mpeg_frames.hpp"

namespace mixtide::detail {
namespace {

class MpegDecoder final : public Decoder {
 public:
  MpegDecoder(ByteSource& source, Warnings& warnings, std::shared_ptr<MpegRun> run)
      : Decoder(source, warnings), run_(std::move(run)) {}
  ~MpegDecoder() override { mpg123_delete(handle_); }

  Result<Description> open() override {
    if (handle_ == nullptr) return Error(ErrorCode::limit, "out of memory");
    if (run_->count == 0 && run_->stated_count > 0)
      return bad_file("the MP3 file is cut short before any audio");
    if (run_->header.layer < 3 && mpg123_feature(MPG123_FEATURE_DECODE_LAYER2) == 0)
      return bad_file(fmt::format("this build reads MP3, but not MP{}", run_->header.layer));
    mpg123_param(handle_, MPG123_FLAGS,
                 MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_IGNORE_INFOFRAME | MPG123_NO_READAHEAD, 0);
    mpg123_param(handle_, MPG123_INDEX_SIZE, 0, 0);
    if (run_->free_bytes > 0) mpg123_param(handle_, MPG123_FREEFORMAT_SIZE, run_->free_bytes - 4, 0);
    start_at({0, run_->begin});
    const MpegHeader& header = run_->header;
    return Description{
        {header.rate, header.channels},
        {"MPEG", fmt::format("MP{}", header.layer), fmt::format("mp{}", header.layer), 0, true},
        std::max<Frames>(0, run_->count * header.length() - run_->delay - run_->padding)};
  }

  DecodedBlock next() override {
    const MpegHeader& header = run_->header;
    const std::size_t size = header.length() * header.channels;
    for (;;) {
      unsigned char* audio = nullptr;
      std::size_t bytes = 0;
      const int status = mpg123_decode_frame(handle_, nullptr, &audio, &bytes);
      if (status == MPG123_OK) {
        const Frames at = decoded_++ * header.length() - run_->delay;
        if (bytes == size * sizeof(float)) return {at, {reinterpret_cast<const float*>(audio), size}};
      } else if (status != MPG123_NEW_FORMAT) {
        if (status != MPG123_NEED_MORE) start_at(place_);
        if (!feed()) return {};
      }
    }
  }

  void jump(Frames frame) override {
    // A frame's data may start in earlier frames: at the lowest bitrates 9 back in MPEG-1, and 85 in MPEG-2.
    const std::int64_t wanted =
        (frame + run_->delay) / run_->header.length() - (run_->header.is_mpeg1() ? 12 : 88);
    MpegRun::Mark place{0, run_->begin};
    if (wanted > 0) place = *(std::ranges::upper_bound(marks(), wanted, {}, &MpegRun::Mark::number) - 1);
    for (int bytes = 0; place.number < wanted && (bytes = run_->frame_at(source(), place.offset)) > 0;) {
      place = {place.number + 1, place.offset + bytes};
    }
    start_at(place);
  }

 private:
  const std::vector<MpegRun::Mark>& marks() {
    if (run_->marks.empty()) run_->survey(source(), warnings());
    return run_->marks;
  }

  void start_at(MpegRun::Mark place) {
    mpg123_open_feed(handle_);
    place_ = place;
    decoded_ = place.number;
  }

  // A frame that is not followed by another holds the start of the damage, and would decode as noise.
  bool feed() {
    for (;;) {
      const int bytes = run_->frame_at(source(), place_.offset);
      const std::int64_t end = place_.offset + bytes;
      if (bytes > 0 && end <= run_->end && (end == run_->end || run_->frame_at(source(), end) > 0)) {
        const std::string frame = source().peek(place_.offset, bytes);
        place_ = {place_.number + 1, end};
        return mpg123_feed(handle_, reinterpret_cast<const unsigned char*>(frame.data()), frame.size()) ==
               MPG123_OK;
      }
      if (run_->marks.empty()) {
        marks();  // The stated end may have been wrong.
        continue;
      }
      const auto after = std::ranges::upper_bound(marks(), place_.offset, {}, &MpegRun::Mark::offset);
      if (after == marks().end()) return false;
      start_at(*after);
    }
  }

  std::shared_ptr<MpegRun> run_;
  mpg123_handle* handle_ = mpg123_new(nullptr, nullptr);
  MpegRun::Mark place_{};     // The next frame to feed.
  std::int64_t decoded_ = 0;  // The number of the next to come out.
};

}  // namespace

Result<FileParts> mpeg_parts(ByteSource& source, Warnings& warnings) {
  FileParts parts;
  for (MpegRun& found : find_mpeg_runs(source, warnings)) {
    parts.emplace_back([&source, &warnings, run = std::make_shared<MpegRun>(std::move(found))] {
      return std::make_unique<MpegDecoder>(source, warnings, run);
    });
  }
  if (!parts.empty()) return parts;
  return bad_file("this is not audio in a supported format (WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3)");
}

}  // namespace mixtide::detail
