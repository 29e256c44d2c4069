#pragma once

#include <mixtide/audio_reader.hpp>
#include <mixtide/decoder.hpp>

namespace mixtide::detail {

/// An open sound file, in the hands of one of the game's decoders or of Mixtide's own. Every error starts
/// with its name, and nothing is thrown.
class SoundReader {
 public:
  /// The last of `decoders` is asked first.
  static Result<std::unique_ptr<SoundReader>> open(std::unique_ptr<File> file, const std::string& name,
                                                   std::span<const DecoderFactory> decoders);

  /// The format is within Mixtide's limits.
  const StreamInfo& info() const noexcept { return info_; }
  /// As StreamDecoder::read().
  Result<Frames> read(Frames first, std::span<float> samples);
  std::vector<std::string> take_warnings() {
    return own_ ? own_->take_warnings() : std::vector<std::string>();
  }

 private:
  Result<> open_with(std::span<const DecoderFactory> decoders);

  std::string name_;
  StreamInfo info_;
  std::optional<AudioReader> own_;
  std::unique_ptr<File> file_;  // Outlives the game's decoder.
  std::unique_ptr<StreamDecoder> games_;
};

}  // namespace mixtide::detail
