// FLAC straight from libFLAC, since libsndfile cannot set the tags for a loop or a layout.
#include <FLAC/stream_encoder.h>

#include "io/src/files/encode/encoder.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/tags.hpp"

namespace mixtide::detail {
namespace {

class FlacEncoder final : public Encoder {
 public:
  FlacEncoder(AtomicFile& file, const WriteOptions& options)
      : output_(file), options_(options), tags_(tags_for(format_of(options), options.markers)) {}
  ~FlacEncoder() override {
    if (flac_ != nullptr) FLAC__stream_encoder_delete(flac_);
  }

  Result<> open() override {
    if (flac_ == nullptr) return Error(ErrorCode::limit, "out of memory");
    FLAC__stream_encoder_set_channels(flac_, options_.channels);
    FLAC__stream_encoder_set_bits_per_sample(flac_, *options_.bits);
    FLAC__stream_encoder_set_sample_rate(flac_, options_.rate);

    comments_.type = FLAC__METADATA_TYPE_VORBIS_COMMENT;
    comments_.length = 8;
    for (std::string& tag : tags_) {
      entries_.push_back({static_cast<FLAC__uint32>(tag.size()), reinterpret_cast<FLAC__byte*>(tag.data())});
      comments_.length += 4 + tag.size();
    }
    comments_.data.vorbis_comment = {{}, static_cast<FLAC__uint32>(entries_.size()), entries_.data()};
    FLAC__StreamMetadata* block = &comments_;
    FLAC__stream_encoder_set_metadata(flac_, &block, 1);

    using Flac = const FLAC__StreamEncoder*;
    const auto status = FLAC__stream_encoder_init_stream(
        flac_,
        [](Flac, const FLAC__byte* bytes, std::size_t count, std::uint32_t, std::uint32_t, void* self) {
          of(self).output_.write_at(of(self).offset_, std::as_bytes(std::span(bytes, count)));
          of(self).offset_ += count;
          return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
        },
        [](Flac, FLAC__uint64 offset, void* self) {
          of(self).offset_ = offset;
          return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
        },
        [](Flac, FLAC__uint64* offset, void* self) {
          *offset = of(self).offset_;
          return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
        },
        nullptr, this);
    if (status == FLAC__STREAM_ENCODER_INIT_STATUS_OK) return {};
    return Error(ErrorCode::output, FLAC__StreamEncoderInitStatusString[status]);
  }

  Result<> write(std::span<float> samples) override {
    integers_.assign(samples.begin(), samples.end());
    return check(FLAC__stream_encoder_process_interleaved(flac_, integers_.data(),
                                                          samples.size() / options_.channels));
  }

  Result<> finish() override { return check(FLAC__stream_encoder_finish(flac_)); }

 private:
  static FlacEncoder& of(void* self) { return *static_cast<FlacEncoder*>(self); }

  Result<> check(FLAC__bool done) const {
    if (done != 0) return {};
    return Error(ErrorCode::output, FLAC__stream_encoder_get_resolved_state_string(flac_));
  }

  AtomicFile& output_;
  WriteOptions options_;
  std::vector<std::string> tags_;
  std::vector<FLAC__StreamMetadata_VorbisComment_Entry> entries_;
  FLAC__StreamMetadata comments_{};
  FLAC__StreamEncoder* flac_ = FLAC__stream_encoder_new();
  std::uint64_t offset_ = 0;
  std::vector<FLAC__int32> integers_;
};

}  // namespace

std::unique_ptr<Encoder> make_flac_encoder(AtomicFile& file, const WriteOptions& options) {
  return std::make_unique<FlacEncoder>(file, options);
}

}  // namespace mixtide::detail
