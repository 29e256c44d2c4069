#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <mixtide/audio_format.hpp>
#include <mixtide/music.hpp>
#include <mixtide/progress.hpp>

namespace mixtide {

/// What Mixtide writes. `ogg` is Ogg Vorbis.
enum class FileFormat { wav, aiff, flac, ogg, opus, mp3 };

/// The format of a name or extension such as "ogg" or ".WAV". The error lists those that are known.
MIXTIDE_API Result<FileFormat> parse_file_format(std::string_view name);

/// How to write a sound file.
struct WriteOptions {
  int rate = 48000;                    ///< Hz. Opus and MP3 take only some rates; the error lists them.
  int channels = 2;                    ///< In WAV order. MP3 takes 1 or 2.
  std::optional<FileFormat> format{};  ///< By default from the path's extension.
  /// WAV and AIFF: 8, 16, 24, or 32 for float. FLAC: 8, 16 or 24. By default 32 for WAV, otherwise 24.
  std::optional<int> bits{};
  /// Kbit/s for all channels together, for Ogg, Opus and MP3. By default 128 for stereo, where the rate
  /// allows.
  std::optional<int> bitrate{};
  std::optional<LoopPoints> loop{};  ///< Kept by every format.
  std::uint32_t speakers = 0;        ///< As in AudioFormat. Only WAV and FLAC take an unusual layout.
  std::vector<Marker> markers{};     ///< Up to 1,000 cue points. Kept by every format.
};

/// Writes a sound file that appears under its name only when complete, as AtomicFile does. One thread at a
/// time; never the audio thread. An impossible option is `invalid_argument`; a failure to write is `output`.
class MIXTIDE_API AudioWriter {
 public:
  /// Starts a file. Its folder must exist.
  [[nodiscard]] static Result<AudioWriter> create(const std::filesystem::path& path,
                                                  const WriteOptions& options = {});

  /// A writer that has been moved from can only be assigned to or destroyed.
  AudioWriter(AudioWriter&& other) noexcept;
  AudioWriter& operator=(AudioWriter&& other) noexcept;
  /// Without commit(), discards what was written.
  ~AudioWriter();

  /// Appends whole interleaved frames. NaN and infinity become 0.
  Result<> write(std::span<const float> samples);
  /// How far the sound so far must be turned down to fit a format of integers, in dB; otherwise 0. Nothing is
  /// clipped: the whole file is turned down by this much.
  double excess_db() const;
  /// Does all of commit() but give the file its name, so that several can be completed first. Integers are
  /// encoded only now, and are turned down by at least `turn_down_db`, to keep such files in balance.
  [[nodiscard]] Result<> finish(double turn_down_db = 0, const ProgressCallback& progress = {});
  /// Finishes the file, if need be, and gives it its name. Fails if any write did.
  [[nodiscard]] Result<> commit();

 private:
  class State;
  explicit AudioWriter(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace mixtide
