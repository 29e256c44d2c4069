// WAV and AIFF. libsndfile's headers lack the size field of a float format, and AIFF's loop.
#include "io/src/files/bytes.hpp"
#include "io/src/files/encode/encoder.hpp"
#include "io/src/files/encode/pcm_headers.hpp"

namespace mixtide::detail {
namespace {

class PcmEncoder final : public Encoder {
 public:
  PcmEncoder(AtomicFile& file, const WriteOptions& options) : output_(file), options_(options) {}

  Result<> open() override { return write_header(); }

  Result<> write(std::span<float> samples) override {
    const int size = *options_.bits / 8;
    bytes_.resize(samples.size() * size);
    if (!is_wav() && output_.size() + bytes_.size() >= UINT32_MAX) {
      return Error(ErrorCode::output, "AIFF holds at most 4 GiB; use WAV or FLAC");
    }
    const int zero = is_wav() && size == 1 ? 128 : 0;
    const bool low_first = is_wav();
    char* next = bytes_.data();
    for (const float sample : samples) {
      const std::uint32_t word =
          size == 4 ? std::bit_cast<std::uint32_t>(sample) : static_cast<std::int32_t>(sample) + zero;
      for (int i = 0; i < size; ++i)
        *next++ = static_cast<char>(word >> (8 * (low_first ? i : size - 1 - i)));
    }
    frames_ += std::ssize(samples) / options_.channels;
    return output_.write(bytes_);
  }

  Result<> finish() override {
    if (output_.size() % 2 == 1) output_.write({"\0", 1});
    return write_header();
  }

 private:
  bool is_wav() const { return options_.format == FileFormat::wav; }

  Result<> write_header() {
    const std::string header = is_wav() ? wav_header(options_, frames_) : aiff_header(options_, frames_);
    return output_.write_at(0, std::as_bytes(std::span(header)));
  }

  AtomicFile& output_;
  WriteOptions options_;
  Frames frames_ = 0;
  std::string bytes_;
};

}  // namespace

std::unique_ptr<Encoder> make_pcm_encoder(AtomicFile& file, const WriteOptions& options) {
  return std::make_unique<PcmEncoder>(file, options);
}

}  // namespace mixtide::detail
