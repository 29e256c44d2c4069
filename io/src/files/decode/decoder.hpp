// One codec behind AudioReader. Messages here leave out the file's name, which AudioReader adds.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <mixtide/audio_reader.hpp>

#include "io/src/files/decode/byte_source.hpp"

namespace mixtide::detail {

/// What a decoder learns from the headers.
struct Description {
  AudioFormat format{};
  Encoding encoding{};
  std::optional<Frames> frames{};  ///< As declared.
  Frames pre_roll = 0;             ///< What must be decoded after a jump before the samples are right.
};

/// The warnings of one file, each given once.
class Warnings {
 public:
  void add(const std::string& text);
  /// A file that is cut short or damaged shows it in several ways; only the first is told.
  void add_damage(const std::string& text);
  std::vector<std::string> take();

 private:
  std::vector<std::string> all_;
  std::size_t taken_ = 0;
  bool damaged_ = false;
};

class Decoder {
 public:
  Decoder(ByteSource& source, Warnings& warnings) : source_(source), warnings_(warnings) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Called once, first.
  virtual Result<Description> open() = 0;
  /// Decodes at least one frame and at most `frames`, in WAV order. 0 is the end, or as far as it can go.
  virtual Frames read(float* samples, Frames frames) = 0;
  /// Makes `frame` the next to be decoded. After a failure the decoder is of no more use.
  virtual bool jump(Frames frame) = 0;

 protected:
  ByteSource& source() const { return source_; }
  Warnings& warnings() const { return warnings_; }

 private:
  ByteSource& source_;
  Warnings& warnings_;
};

inline Error bad_file(std::string cause) {
  return {ErrorCode::bad_file, std::move(cause)};
}

/// The decoder that the content calls for, not yet opened, or what the file is instead.
Result<std::unique_ptr<Decoder>> choose_decoder(ByteSource& source, Warnings& warnings);

/// WAV, AIFF and FLAC. `known` has the container, and for FLAC the bits.
std::unique_ptr<Decoder> make_sndfile_decoder(ByteSource& source, Warnings& warnings, Encoding known);
std::unique_ptr<Decoder> make_vorbis_decoder(ByteSource& source, Warnings& warnings);
std::unique_ptr<Decoder> make_opus_decoder(ByteSource& source, Warnings& warnings);
/// MPEG audio has no signature, so opening this one is also the last test of whether a file is audio at all.
std::unique_ptr<Decoder> make_mpeg_decoder(ByteSource& source, Warnings& warnings, bool inside_wav);

}  // namespace mixtide::detail
