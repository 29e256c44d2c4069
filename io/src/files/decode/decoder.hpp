// One codec behind AudioReader. Messages here leave out the file's name, which AudioReader adds.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <mixtide/audio_reader.hpp>

#include <bit>
#include "io/src/build_options.hpp"
#include "io/src/files/decode/byte_source.hpp"

namespace mixtide::detail {

/// What a decoder learns on opening.
struct Description {
  AudioFormat format{};
  Encoding encoding{};
  Frames frames = 0;                ///< As found, which may not be as declared.
  std::vector<std::string> tags{};  ///< Vorbis comments.
  int tag_rate = 0;                 ///< The rate of the sound that the encoder was given, if it was another.
  std::vector<Marker> markers{};
};

/// Interleaved frames and the number of the first, which may lie before the sound's start or past its end.
struct DecodedBlock {
  Frames at = 0;
  std::span<const float> samples{};
};

/// The warnings of one file, each given once.
class Warnings {
 public:
  void add(const std::string& text);
  /// A file that is cut short or damaged shows it in several ways; only the first is told.
  void add_damage(const std::string& text);
  /// The same for audio that is lost between parts that can be decoded.
  void add_gap() { add_damage("the file is damaged: what cannot be decoded is read as silence"); }
  std::vector<std::string> take();

 private:
  std::vector<std::string> all_;
  std::size_t taken_ = 0;
  bool damaged_ = false;
};

/// Decodes one part of a file: a stretch with one format and one run of the encoder.
class Decoder {
 public:
  Decoder(ByteSource& source, Warnings& warnings) : source_(source), warnings_(warnings) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Called once, first.
  virtual Result<Description> open() = 0;
  /// The next frames, valid until the next call; none at the end. Damage leaves a gap between two blocks.
  virtual DecodedBlock next() = 0;
  /// Goes to `frame` or a little before it, so that the blocks from there on are as in a straight decode.
  virtual void jump(Frames frame) = 0;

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

inline Error not_supported(const std::string& what) {
  return bad_file(what + ", which is not supported; use WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3");
}

/// A file's parts in order, each as the way to make its decoder. There is at least one.
using FileParts = std::vector<std::function<std::unique_ptr<Decoder>()>>;

/// A file's parts, and what the tags and chunks around them add.
struct FileContents {
  FileParts parts{};
  std::string container{};
  std::optional<LoopPoints> loop{};  ///< An end of 0 is the sound's.
  std::uint32_t speakers = 0;        ///< As the file states them.
  std::vector<std::string> tags{};   ///< From ID3, as Vorbis comments.
};

/// What a file holds, or what it is instead of sound.
Result<FileContents> find_contents(ByteSource& source, Warnings& warnings);

Result<FileContents> chunked_contents(ByteSource& source, Warnings& warnings);
Result<FileParts> ogg_parts(ByteSource& source, Warnings& warnings);
FileParts flac_parts(ByteSource& source, Warnings& warnings);
/// MPEG audio has no signature, so this is also the last test of whether a file is audio at all.
Result<FileParts> mpeg_parts(ByteSource& source, Warnings& warnings);

/// FLAC, bare or in Ogg, in the bytes from `begin` up to `end`. If it is known to be `damaged`, a late first
/// block means that those before it are lost.
std::unique_ptr<Decoder> make_flac_decoder(ByteSource& source, Warnings& warnings, std::int64_t begin,
                                           std::int64_t end, bool damaged);

/// The samples of a plain WAV, which are all of the source.
struct PcmLayout {
  AudioFormat format;
  int bytes;  ///< In a sample. One byte is unsigned.
  bool is_float;
  std::endian order;
};
FileParts pcm_parts(ByteSource& source, Warnings& warnings, const PcmLayout& layout);

/// A WAV or AIFF as libsndfile is shown it: a tidy header, the whole source, then zeros.
struct TidyFile {
  std::string header{};
  std::int64_t padding = 0;   ///< Bytes that complete the last block.
  Frames frames = INT64_MAX;  ///< The most that are sound.
};
std::unique_ptr<Decoder> make_sndfile_decoder(ByteSource& source, Warnings& warnings, TidyFile file);

}  // namespace mixtide::detail
