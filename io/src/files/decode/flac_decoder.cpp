// FLAC straight from libFLAC. Each block carries its own frame number, so the length, a seek and the way past
// damage all come from looking at blocks, and none from what the header states.
#include <FLAC/stream_decoder.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/src/files/decode/decoder.hpp"
#include "io/src/files/tags.hpp"

namespace mixtide::detail {
namespace {

class FlacDecoder final : public Decoder {
 public:
  FlacDecoder(ByteSource& source, Warnings& warnings, std::int64_t begin, std::int64_t end,
              bool damaged = false)
      : Decoder(source, warnings), begin_(begin), end_(end), offset_(begin), stumbled_(damaged) {}
  ~FlacDecoder() override {
    if (flac_ != nullptr) FLAC__stream_decoder_delete(flac_);
  }

  Result<Description> open() override {
    if (!read_headers()) return bad_file("the FLAC file is damaged or cut short inside its header");
    const auto bits = static_cast<int>(info_.bits_per_sample);
    description_.format = {static_cast<int>(info_.sample_rate), static_cast<int>(info_.channels)};
    description_.encoding = {in_ogg_ ? "Ogg" : "FLAC", fmt::format("{}-bit FLAC", bits),
                             in_ogg_ ? "oga" : "flac", bits, true};
    // A file that was cut out of another keeps that one's numbers.
    if (decode() && !stumbled_) origin_ = block_at_;

    const auto stated = static_cast<Frames>(info_.total_samples);
    Frames last = find_last();
    if (last < stated && stumbled_ && stated - last <= 2 * Frames{info_.max_blocksize}) {
      last = stated;
    } else if (last < stated && !ends_cleanly_ && stated != last - origin_) {
      warnings().add_damage(fmt::format("the file is cut short: it holds {} of its {} frames", last, stated));
    }
    description_.frames = std::max<Frames>(0, last - origin_);
    jump(0);
    return description_;
  }

  DecodedBlock next() override {
    if (!decode()) {
      warnings().add_gap();
    } else if (expected_ && block_at_ > *expected_) {
      warnings().add_gap();
      // libFLAC 1.4.2 wipes the block after a gap, unless it starts there.
      go_to(last_offset_for(block_at_ - 1, 1) + 1);
      decode();
    }
    expected_ = block_end();
    return {block_at_ - origin_, samples_};
  }

  void jump(Frames frame) override {
    constexpr std::int64_t near_enough = 8192;
    const std::int64_t low = frame > 0 ? last_offset_for(origin_ + frame, near_enough) : begin_;
    go_to(low);
    if (low == begin_) expected_ = origin_;
  }

  /// In place of open(): whether frame numbers rise through the file to the stated length, as they do not
  /// where files were joined.
  bool is_one_stream() {
    if (!read_headers()) return true;
    Frames reached = 0;
    for (int fifth = 1; fifth < 5; ++fifth) {
      go_to(begin_ + (end_ - begin_) / 5 * fifth);
      if (!decode() || std::exchange(reached, block_at_) > block_at_) return false;
    }
    return info_.total_samples == 0 || find_last() == static_cast<Frames>(info_.total_samples);
  }

 private:
  using Flac = const FLAC__StreamDecoder*;
  static FlacDecoder& of(void* self) { return *static_cast<FlacDecoder*>(self); }

  bool read_headers() {
    if (flac_ == nullptr) return false;
    in_ogg_ = source().peek(begin_, 4) == "OggS";
    FLAC__stream_decoder_set_metadata_respond(flac_, FLAC__METADATA_TYPE_VORBIS_COMMENT);
    const auto status = (in_ogg_ ? FLAC__stream_decoder_init_ogg_stream : FLAC__stream_decoder_init_stream)(
        flac_,
        [](Flac, FLAC__byte* bytes, std::size_t* count, void* self) {
          return of(self).read_bytes(bytes, *count);
        },
        [](Flac, FLAC__uint64 offset, void* self) {
          of(self).offset_ = static_cast<std::int64_t>(offset);
          return FLAC__STREAM_DECODER_SEEK_STATUS_OK;
        },
        [](Flac, FLAC__uint64* offset, void* self) {
          *offset = of(self).offset_;
          return FLAC__STREAM_DECODER_TELL_STATUS_OK;
        },
        [](Flac, FLAC__uint64*, void*) { return FLAC__STREAM_DECODER_LENGTH_STATUS_UNSUPPORTED; },
        [](Flac, void*) -> FLAC__bool { return 0; },
        [](Flac, const FLAC__Frame* frame, const FLAC__int32* const* planes, void* self) {
          of(self).take_block(frame->header, planes);
          return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
        },
        [](Flac, const FLAC__StreamMetadata* data, void* self) { of(self).take_metadata(*data); },
        [](Flac, FLAC__StreamDecoderErrorStatus, void* self) { of(self).stumbled_ = true; }, this);
    if (status != FLAC__STREAM_DECODER_INIT_STATUS_OK ||
        FLAC__stream_decoder_process_until_end_of_metadata(flac_) == 0)
      return false;
    begin_ = decoded_up_to().value_or(begin_);
    return info_.channels > 0;
  }

  FLAC__StreamDecoderReadStatus read_bytes(FLAC__byte* bytes, std::size_t& count) {
    count = source().read(offset_, bytes, std::clamp<std::int64_t>(end_ - offset_, 0, count));
    offset_ += count;
    return count > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                     : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
  }

  void take_metadata(const FLAC__StreamMetadata& data) {
    if (data.type == FLAC__METADATA_TYPE_STREAMINFO) info_ = data.data.stream_info;
    if (data.type != FLAC__METADATA_TYPE_VORBIS_COMMENT) return;
    for (const auto& comment :
         std::span(data.data.vorbis_comment.comments, data.data.vorbis_comment.num_comments)) {
      keep_tag({reinterpret_cast<const char*>(comment.entry), comment.length}, description_.tags);
    }
  }

  // Blocks of silence that libFLAC makes up for missing ones come just before a real one, which replaces
  // them.
  void take_block(const FLAC__FrameHeader& header, const FLAC__int32* const* planes) {
    if (header.channels != info_.channels) return;
    block_at_ = static_cast<Frames>(header.number.sample_number);
    samples_.resize(std::size_t{header.blocksize} * header.channels);
    const float scale = std::ldexp(1.0f, 1 - static_cast<int>(header.bits_per_sample));
    for (std::size_t c = 0; c < header.channels; ++c) {
      for (std::size_t i = 0; i < header.blocksize; ++i)
        samples_[i * header.channels + c] = planes[c][i] * scale;
    }
  }

  bool decode() {
    samples_.clear();
    while (samples_.empty() && FLAC__stream_decoder_process_single(flac_) != 0 &&
           FLAC__stream_decoder_get_state(flac_) != FLAC__STREAM_DECODER_END_OF_STREAM) {
    }
    return !samples_.empty();
  }

  Frames block_end() const { return block_at_ + std::ssize(samples_) / info_.channels; }

  std::optional<std::int64_t> decoded_up_to() const {
    FLAC__uint64 offset = 0;
    if (FLAC__stream_decoder_get_decode_position(flac_, &offset) == 0) return std::nullopt;
    return offset;
  }

  void go_to(std::int64_t offset) {
    FLAC__stream_decoder_flush(flac_);
    offset_ = offset;
    expected_.reset();
  }

  // The last place, to within `slack` bytes, from which the first block starts no later than `frame`.
  std::int64_t last_offset_for(Frames frame, std::int64_t slack) {
    std::int64_t low = begin_;
    for (std::int64_t high = end_; high - low > slack;) {
      const std::int64_t middle = low + (high - low) / 2;
      go_to(middle);
      (decode() && block_at_ <= frame ? low : high) = middle;
    }
    return low;
  }

  // The end of the last block. Leaves stumbled_ set if something that is no block follows it.
  Frames find_last() {
    Frames last = 0;
    for (std::int64_t tail = 16384; last == 0; tail *= 4) {
      go_to(std::max(begin_, end_ - tail));
      while (decode()) {
        last = block_end();
        ends_cleanly_ = decoded_up_to() == end_;
        stumbled_ = false;
      }
      if (end_ - tail <= begin_) break;
    }
    return last;
  }

  FLAC__StreamDecoder* flac_ = FLAC__stream_decoder_new();
  std::int64_t begin_;  // Of the blocks, once the headers are read.
  std::int64_t end_;
  std::int64_t offset_;
  bool in_ogg_ = false;
  bool stumbled_;
  bool ends_cleanly_ = false;
  FLAC__StreamMetadata_StreamInfo info_{};
  Description description_;
  Frames origin_ = 0;  // The file's number for the sound's first frame. The next two are its numbers too.
  Frames block_at_ = 0;
  std::optional<Frames> expected_;
  std::vector<float> samples_;
};

// Where the next stream's signature and first header are, or else the file's end.
std::int64_t next_flac(ByteSource& source, std::int64_t at) {
  constexpr std::int64_t step = 16000;
  constexpr std::string_view mark("fLaC\0\0\0\42", 8);
  for (; at < source.size(); at += step) {
    const std::size_t found = source.peek(at, step + mark.size()).find(mark);
    if (found != std::string::npos) return at + found;
  }
  return source.size();
}

}  // namespace

std::unique_ptr<Decoder> make_flac_decoder(ByteSource& source, Warnings& warnings, std::int64_t begin,
                                           std::int64_t end, bool damaged) {
  return std::make_unique<FlacDecoder>(source, warnings, begin, end, damaged);
}

FileParts flac_parts(ByteSource& source, Warnings& warnings) {
  constexpr std::int64_t quick_to_search = 1 << 18;
  const bool search =
      source.size() < quick_to_search || !FlacDecoder(source, warnings, 0, source.size()).is_one_stream();
  FileParts parts;
  for (std::int64_t begin = 0, end = 0; begin < source.size(); begin = end) {
    end = search ? next_flac(source, begin + 1) : source.size();
    parts.emplace_back(
        [&source, &warnings, begin, end] { return make_flac_decoder(source, warnings, begin, end, false); });
  }
  return parts;
}

}  // namespace mixtide::detail
