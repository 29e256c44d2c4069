// Ogg Opus (RFC 7845) straight from libopus, since libsndfile cannot set the loop tags.
#include <opus_multistream.h>

#include <algorithm>

#include "io/src/files/bytes.hpp"
#include "io/src/files/encode/encoder.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/encode/ogg_output.hpp"
#include "io/src/files/tags.hpp"
#include "io/src/files/vorbis_order.hpp"

namespace mixtide::detail {
namespace {

class OggOpusEncoder final : public Encoder {
 public:
  OggOpusEncoder(AtomicFile& file, const WriteOptions& options, int serial)
      : output_(file, serial), options_(options) {}
  ~OggOpusEncoder() override { opus_multistream_encoder_destroy(opus_); }

  Result<> open() override {
    const int family = channels_ > 2 ? 1 : 0;
    int streams = 0;
    int pairs = 0;
    int error = 0;
    std::array<unsigned char, limits::channels> mapping{};
    opus_ = opus_multistream_surround_encoder_create(options_.rate, channels_, family, &streams, &pairs,
                                                     mapping.data(), OPUS_APPLICATION_AUDIO, &error);
    if (opus_ == nullptr) return Error(ErrorCode::output, opus_strerror(error));
    opus_multistream_encoder_ctl(opus_, OPUS_SET_BITRATE(*options_.bitrate * 1000));
    opus_multistream_encoder_ctl(opus_, OPUS_GET_LOOKAHEAD(&delay_));

    // Readers differ on whether loop tags count frames at the stated rate or at 48 kHz, so the two are made
    // one.
    AudioFormat format = format_of(options_);
    if (format.loop)
      format = {48000, channels_, LoopPoints{format.loop->start * scale_, format.loop->end * scale_}};
    std::string head = "OpusHead\1" + number_bytes(channels_, 1) + number_bytes(delay_ * scale_, 2) +
                       number_bytes(format.rate, 4) + number_bytes(0, 2) + number_bytes(family, 1);
    if (family == 1)
      head += number_bytes(streams, 1) + number_bytes(pairs, 1) +
              std::string(mapping.begin(), mapping.begin() + channels_);
    output_.write(as_packet(head, 0), true);

    const auto sized = [](const std::string& text) { return number_bytes(text.size(), 4) + text; };
    const std::vector<std::string> tags = tags_for(format, options_.markers);
    std::string comments = "OpusTags" + sized(opus_get_version_string()) + number_bytes(tags.size(), 4);
    for (const std::string& tag : tags) comments += sized(tag);
    output_.write(as_packet(comments, 0), true);
    return {};
  }

  Result<> write(std::span<float> samples) override {
    for (std::size_t at = 0; at < samples.size(); at += channels_, ++frames_) {
      waiting_.resize(waiting_.size() + channels_);
      const auto frame = std::span(waiting_).last(channels_);
      for (int c = 0; c < channels_; ++c) frame[vorbis_channel(channels_, c)] = samples[at + c];
      const auto& loop = options_.loop;
      if (loop && frames_ >= loop->start && frames_ < std::min(loop->end, loop->start + 2 * packet_frames_)) {
        loop_start_.insert(loop_start_.end(), frame.begin(), frame.end());
      }
    }
    return encode(false);
  }

  // The last packet is filled with what will be heard next, so that the codec sees no edge at a loop's seam.
  Result<> finish() override {
    if (frames_ == 0) return Error(ErrorCode::invalid_argument, "Opus needs at least one frame");
    const bool loops = !loop_start_.empty() && options_.loop->end == frames_;
    const Frames padded = (frames_ + delay_ + packet_frames_ - 1) / packet_frames_ * packet_frames_;
    for (Frames i = 0; i < (padded - frames_) * channels_; ++i)
      waiting_.push_back(loops ? loop_start_[i % loop_start_.size()] : 0);
    return encode(true);
  }

 private:
  static ogg_packet as_packet(std::string& bytes, Frames granule, bool is_last = false) {
    return {reinterpret_cast<unsigned char*>(bytes.data()),
            static_cast<long>(bytes.size()),
            0,
            is_last ? 1 : 0,
            granule,
            0};
  }

  Result<> encode(bool to_the_end) {
    constexpr int most_bytes_per_channel = 1500;
    const std::size_t size = packet_frames_ * channels_;
    std::size_t at = 0;
    for (std::string bytes; at + size <= waiting_.size(); at += size) {
      bytes.resize(most_bytes_per_channel * channels_);
      const int count = opus_multistream_encode_float(opus_, &waiting_[at], packet_frames_,
                                                      reinterpret_cast<unsigned char*>(bytes.data()),
                                                      static_cast<int>(bytes.size()));
      if (count < 0) return Error(ErrorCode::output, opus_strerror(count));
      bytes.resize(count);
      encoded_ += packet_frames_;
      const bool is_last = to_the_end && at + size == waiting_.size();
      // A page is the most that damage takes, and must be read before any of it plays.
      const bool ends_page = is_last || encoded_ % options_.rate == 0;
      output_.write(as_packet(bytes, (is_last ? frames_ + delay_ : encoded_) * scale_, is_last), ends_page);
    }
    waiting_.erase(waiting_.begin(), waiting_.begin() + at);
    return {};
  }

  OggOutput output_;
  WriteOptions options_;
  const int channels_ = options_.channels;
  const int scale_ = 48000 / options_.rate;
  const int packet_frames_ = options_.rate / 50;
  OpusMSEncoder* opus_ = nullptr;
  opus_int32 delay_ = 0;
  Frames frames_ = 0;
  Frames encoded_ = 0;
  std::vector<float> waiting_;  // In Vorbis order, as is loop_start_.
  std::vector<float> loop_start_;
};

}  // namespace

std::unique_ptr<Encoder> make_opus_encoder(AtomicFile& file, const WriteOptions& options, int serial) {
  return std::make_unique<OggOpusEncoder>(file, options, serial);
}

}  // namespace mixtide::detail
