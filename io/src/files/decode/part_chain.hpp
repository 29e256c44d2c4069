#pragma once

#include "io/src/files/decode/decoder.hpp"
#include "io/src/files/rate_converter.hpp"

namespace mixtide::detail {

/// A file's parts as one sound, at the highest rate and the most channels of any. It holds one decoder at a
/// time.
class PartChain {
 public:
  PartChain(const ByteSource& source, Warnings& warnings) : source_(source), warnings_(warnings) {}

  /// Called once, first.
  Result<> open(const FileContents& contents);
  const Description& description() const { return whole_; }
  /// Fills `samples` from frame `first` on, all of which lie within the sound.
  Result<> read(Frames first, std::span<float> samples);

 private:
  struct Part {
    FileParts::value_type make;
    AudioFormat format;
    Frames frames;   // At its own rate.
    Frames end = 0;  // In the whole sound.
  };

  Result<> add(const FileParts::value_type& make, const FileContents& contents);
  Result<> enter(const Part& part);
  void read_part(Frames first, std::span<float> samples);

  const ByteSource& source_;
  Warnings& warnings_;
  Description whole_;
  std::vector<Part> parts_;

  const Part* current_ = nullptr;
  std::unique_ptr<Decoder> decoder_;
  std::optional<RateConverter> converter_;
  DecodedBlock block_;
  Frames position_ = 0;  // Just past what was last read of the current part.
};

}  // namespace mixtide::detail
