#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <mixtide/audio_format.hpp>
#include <mixtide/file_reader.hpp>
#include <mixtide/music.hpp>

namespace mixtide {

/// How a file stores its sound.
struct Encoding {
  std::string container{};  ///< For people: "WAV", "AIFF", "FLAC", "Ogg", "MPEG".
  std::string codec{};      ///< For people: "16-bit PCM", "32-bit float", "Vorbis", "Opus", "MP3".
  std::string extension{};  ///< The usual one for this content, without the dot.
  int bits = 0;             ///< Per sample, or 0 for a lossy codec.
  bool compressed = false;  ///< FLAC, Vorbis, Opus or MP3.
};

/// Decodes WAV, AIFF, FLAC, Ogg Vorbis, Opus and MP3, told apart by content, piece by piece. One thread
/// at a time; never the audio thread. Every error and warning starts with the file's name.
class MIXTIDE_API AudioReader {
 public:
  /// Reads the headers of `file`, and finds its length. `name` is only for messages.
  [[nodiscard]] static Result<AudioReader> open(std::unique_ptr<File> file, std::string name);
  /// The same for a file on disk.
  [[nodiscard]] static Result<AudioReader> open(const std::filesystem::path& path);

  /// A reader that has been moved from can only be assigned to or destroyed.
  AudioReader(AudioReader&& other) noexcept;
  AudioReader& operator=(AudioReader&& other) noexcept;
  ~AudioReader();

  /// The file's own rate and channels, within Mixtide's limits, and its loop points, which may be out of
  /// range.
  const AudioFormat& format() const;
  /// Its container and codec.
  const Encoding& encoding() const;
  /// Its cue points, in order of time.
  const std::vector<Marker>& markers() const;
  /// The true length, whatever the file declares. It is never empty.
  std::optional<Frames> frames() const;

  /// Fills `samples` with whole interleaved frames, in the order of format(), and gives their number: fewer
  /// only at the end. What damage has taken is silence, NaN and infinity become 0, and nothing is clipped.
  Result<Frames> read(std::span<float> samples);
  /// Makes `frame` the next to be read, exactly. Past the end, reads give 0 frames.
  Result<> seek(Frames frame);
  /// What has been found wrong since the last call, such as a file that is cut short. Each is given once.
  std::vector<std::string> take_warnings();

 private:
  class State;
  explicit AudioReader(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace mixtide
