#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <mixtide/audio_format.hpp>
#include <mixtide/music.hpp>
#include <vector>

namespace mixtide {
namespace detail {
struct Access;
struct ClipData;
}  // namespace detail

/// How far a clip has come.
enum class LoadState { loading, ready, failed };

/// How an engine holds a file that it loads.
enum class Storage {
  decoded,     ///< As samples, in 16 bits unless the file has more.
  compressed,  ///< As the file's own bytes, which each voice decodes as it plays, if that takes less memory.
};

/// Samples that any number of voices share. Copies are cheap, may be read on any thread, and keep the
/// samples alive and in the cache. A clip can be played while it is still loading.
class MIXTIDE_API Clip {
 public:
  /// No clip. It reads as failed.
  Clip() = default;

  /// Copies interleaved samples. NaN and infinity become silence. Surround is kept for mixers that have the
  /// speakers, beside a fold to stereo, which is what format() and samples() tell of.
  [[nodiscard]] static Result<Clip> from_samples(std::span<const float> samples,
                                                 const AudioFormat& format = {});
  /// The same for 16-bit samples, which are held as they are.
  [[nodiscard]] static Result<Clip> from_pcm16(std::span<const std::int16_t> samples,
                                               const AudioFormat& format = {});

  /// False for a default-constructed clip.
  explicit operator bool() const noexcept { return data_ != nullptr; }
  /// Loading, ready or failed.
  LoadState state() const noexcept;
  /// Why a failed clip failed.
  std::optional<Error> error() const;

  /// Rate, channels (1 or 2) and loop points of a ready clip.
  AudioFormat format() const noexcept;
  /// Length of a ready clip; otherwise 0.
  Frames frames() const noexcept;
  Seconds duration() const noexcept;
  /// Memory that a ready clip's samples take; otherwise 0.
  std::size_t bytes() const noexcept;
  /// Whether it is ready, and is decoded as it plays. Such a clip has no samples to read.
  bool compressed() const noexcept;
  /// Copies one channel of a ready clip from frame `first` on, and gives the number of frames.
  Frames read(int channel, Frames first, std::span<float> samples) const noexcept;
  /// One channel of a ready clip; otherwise empty. For a 16-bit clip the first call makes a copy as floats,
  /// which stays with the clip and counts in bytes().
  std::span<const float> samples(int channel) const noexcept;
  /// The cue points of a ready clip's file, in order of time.
  std::span<const Marker> markers() const noexcept;
  /// True if a voice, a builder or another copy also holds the clip.
  bool shared() const noexcept { return data_.use_count() > 1; }

  bool operator==(const Clip&) const = default;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::ClipData> data_;
};

/// Fills a clip piece by piece, on any one thread, while voices may already wait for it.
class MIXTIDE_API ClipBuilder {
 public:
  /// Starts a clip in the loading state.
  ClipBuilder();
  ClipBuilder(ClipBuilder&&) noexcept = default;
  ClipBuilder& operator=(ClipBuilder&&) = delete;
  /// Fails the clip if it was not finished.
  ~ClipBuilder();

  /// The clip being built. Empty once finished or failed.
  const Clip& clip() const noexcept { return clip_; }
  /// Sets the format, before any samples. `expected_frames` is a hint that saves reallocation. Without
  /// `keep_surround`, only the fold to stereo is kept. Samples that had 16 `bits` or fewer at their source
  /// are held in 16, exactly. So are those of a lossy codec, with 0, which are rounded, and scaled so that no
  /// peak clips.
  Result<> begin(const AudioFormat& format, Frames expected_frames = 0, bool keep_surround = true,
                 int bits = 32);
  /// Adds whole interleaved frames. Fails past limits::clip_bytes.
  Result<> append(std::span<const float> samples);
  /// Gives the sound its own markers, before finish().
  void set_markers(std::vector<Marker> markers);
  /// Makes the clip ready, which starts the voices that wait for it. Fails if it has no frames.
  Result<> finish();
  /// Makes the clip failed, which ends those voices.
  void fail(Error error);

 private:
  Clip clip_;
  int source_channels_ = 0;
};

}  // namespace mixtide
