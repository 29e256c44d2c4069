#pragma once

#include <memory>
#include <optional>
#include <span>

#include <mixtide/audio_format.hpp>
#include <mixtide/music.hpp>
#include <vector>

namespace mixtide {
namespace detail {
struct Access;
class StreamFeeder;
}  // namespace detail

/// What a decoder learns on opening its sound.
struct StreamInfo {
  AudioFormat format{};
  std::optional<Frames> frames{};  ///< If known. A read that falls short corrects it.
  int bits =
      32;  ///< Of each sample at its source, or 0 for a lossy codec. A clip goes by it; see ClipBuilder.
  std::vector<Marker> markers{};  ///< Its cue points.
};

/// Supplies a stream's samples. Called only from Stream::refill(), so it may block.
class MIXTIDE_API StreamDecoder {
 public:
  virtual ~StreamDecoder() = default;
  /// Called once, first.
  virtual Result<StreamInfo> open() = 0;
  /// Fills `samples` with interleaved frames from frame `first` on, and gives their number: fewer only at the
  /// end. Reads follow one another except at a loop's seam and after a seek.
  virtual Result<Frames> read(Frames first, std::span<float> samples) = 0;
  /// False puts off a read of these frames until a later refill(), for sound that is still on its way.
  virtual bool ready(Frames /*first*/, Frames /*count*/) { return true; }
  /// There will be no read for a while, as its voice cannot be heard. It may close its file until then.
  virtual void rest() {}
};

/// What one call of Stream::refill() did.
enum class Refill {
  worked,  ///< It decoded something; call again soon.
  full,    ///< Nothing is needed yet; call again within a few milliseconds.
  done,    ///< The voice has ended or the decoder has failed; the stream can be dropped.
};

/// A sound decoded while one voice plays it, in constant memory. Engine makes and refills these by itself; a
/// host of mixtide::core plays one and calls refill() from a thread of its own.
class MIXTIDE_API Stream {
 public:
  /// No stream.
  Stream() = default;
  /// A stream that has not been opened yet.
  explicit Stream(std::unique_ptr<StreamDecoder> decoder);

  /// False for a default-constructed stream.
  explicit operator bool() const noexcept { return feeder_ != nullptr; }
  /// Decodes the piece that the voice will need soonest. One thread at a time; never the audio thread.
  Refill refill() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::StreamFeeder> feeder_;
};

}  // namespace mixtide
