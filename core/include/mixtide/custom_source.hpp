#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include <mixtide/audio_format.hpp>

namespace mixtide {

/// Sound that the game makes as it plays. One object feeds one voice at a time, and is released off the audio
/// thread. Its voice takes every option and setter except those that loop or seek.
class MIXTIDE_API CustomSource {
 public:
  virtual ~CustomSource() = default;
  /// Called by play(), before the audio thread sees the source; may allocate. Gives the rate and the channel
  /// count (1 or 2) that pull() will deliver.
  virtual AudioFormat prepare(int mixer_rate) = 0;
  /// Audio thread: fills `samples` with interleaved frames and gives their number. Fewer than asked for ends
  /// the voice. Must not lock, allocate or block.
  virtual Frames pull(std::span<float> samples) noexcept = 0;
};

/// A source that one thread of the game feeds, for voice chat or video. When it runs dry it fades to silence
/// and waits.
class MIXTIDE_API PushSource final : public CustomSource {
 public:
  /// A ring of 1 or 2 channels that holds `capacity` of sound, a minute at most.
  [[nodiscard]] static Result<std::shared_ptr<PushSource>> create(const AudioFormat& format,
                                                                  Seconds capacity = Seconds{0.5});

  /// Copies as many whole interleaved frames as fit, and gives their number. Never blocks.
  Frames push(std::span<const float> samples) noexcept;
  /// No more will come: the voice finishes once it has played what is queued.
  void close() noexcept { closed_.store(true, std::memory_order_release); }
  /// Frames pushed and not yet pulled.
  Frames queued() const noexcept;
  /// How many times the ring has run dry.
  std::uint64_t underruns() const noexcept { return underruns_.load(std::memory_order_relaxed); }

  AudioFormat prepare(int mixer_rate) override;
  Frames pull(std::span<float> samples) noexcept override;

 private:
  PushSource(const AudioFormat& format, Frames capacity);

  AudioFormat format_;
  Frames capacity_;
  std::vector<float> ring_;
  std::atomic<Frames> written_{0};
  std::atomic<Frames> read_{0};
  std::atomic<bool> closed_{false};
  std::atomic<std::uint64_t> underruns_{0};
  // The audio thread's own: after running dry, the last frame dies away while new sound fades in.
  float held_[2]{};
  float last_[2]{};
  Frames hold_left_ = 0;
  Frames rise_left_ = 0;
  bool dry_ = true;
};

}  // namespace mixtide
