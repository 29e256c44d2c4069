// The samples of a plain WAV, which every build reads.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include <array>
#include "io/src/files/decode/decoder.hpp"

namespace mixtide::detail {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Little-endian samples of `Bytes` each, read into the top of a `Word`.
template <class Word, int Bytes = sizeof(Word)>
void widen(const unsigned char* bytes, std::span<float> samples) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if constexpr (std::is_floating_point_v<Word>) {
      Word word;
      std::memcpy(&word, bytes + i * Bytes, Bytes);
      samples[i] = static_cast<float>(word);
    } else {
      std::uint32_t word = 0;
      std::memcpy(&word, bytes + i * Bytes, Bytes);
      word = word << (32U - 8U * Bytes) ^ (Bytes == 1 ? 0x80000000U : 0U);
      samples[i] = static_cast<float>(static_cast<Word>(word)) * 0x1p-31f;
    }
  }
}

class PcmDecoder final : public Decoder {
 public:
  PcmDecoder(ByteSource& source, Warnings& warnings, const PcmLayout& layout)
      : Decoder(source, warnings), layout_(layout), frame_bytes_(layout.bytes * layout.format.channels) {}

  Result<Description> open() override {
    Encoding encoding;
    encoding.bits = 8 * layout_.bytes;
    encoding.codec = fmt::format("{}-bit {}", encoding.bits, layout_.is_float ? "float" : "PCM");
    return Description{layout_.format, encoding, source().size() / frame_bytes_};
  }

  DecodedBlock next() override {
    constexpr Frames block_frames = 2048;
    bytes_.resize(block_frames * frame_bytes_);
    const Frames count = source().read(position_ * frame_bytes_, bytes_.data(), bytes_.size()) / frame_bytes_;
    samples_.resize(count * layout_.format.channels);
    for (std::size_t i = 0; layout_.order == std::endian::big && i < samples_.size(); ++i)
      std::ranges::reverse(std::span(bytes_).subspan(i * layout_.bytes, layout_.bytes));

    using Int = std::int32_t;
    constexpr std::array integers{widen<Int, 1>, widen<Int, 2>, widen<Int, 3>, widen<Int, 4>};
    const auto convert = !layout_.is_float    ? integers[layout_.bytes - 1]
                         : layout_.bytes == 4 ? &widen<float>
                                              : &widen<double>;
    convert(bytes_.data(), samples_);
    position_ += count;
    return {position_ - count, samples_};
  }

  void jump(Frames frame) override { position_ = frame; }

 private:
  PcmLayout layout_;
  int frame_bytes_;
  Frames position_ = 0;
  std::vector<unsigned char> bytes_;
  std::vector<float> samples_;
};

}  // namespace

FileParts pcm_parts(ByteSource& source, Warnings& warnings, const PcmLayout& layout) {
  return {[&source, &warnings, layout] { return std::make_unique<PcmDecoder>(source, warnings, layout); }};
}

}  // namespace mixtide::detail
