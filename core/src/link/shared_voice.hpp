// What the two threads share for one voice.
#pragma once

#include <atomic>

#include <mixtide/event.hpp>
#include "core/src/link/command.hpp"
#include "core/src/link/region.hpp"
#include "core/src/link/space/heard.hpp"

namespace mixtide::detail {

class Source;
struct PoolVoice;

/// A value that one thread publishes and others glance at. It orders nothing else.
template <class T>
class Gauge {
 public:
  Gauge(T value = {}) noexcept : value_(value) {}
  void set(T value) noexcept { value_.store(value, std::memory_order_relaxed); }
  T get() const noexcept { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<T> value_;
};

/// One thread's count of a sound's voices that have not been stopped.
struct Instances {
  PoolVoice* oldest = nullptr;
  PoolVoice* newest = nullptr;
  int count = 0;
  std::optional<Frames> last_played;
};

enum class Side { control, render };

/// A sound's name, as far as the renderer knows of it.
struct SharedSound {
  Instances& of(Side side) noexcept { return instances[static_cast<int>(side)]; }
  std::array<Instances, 2> instances;
  std::size_t hash = 0;  ///< Of its name.
};

inline std::size_t hash_of(const SharedSound* sound) noexcept {
  return sound != nullptr ? sound->hash : 0;
}

/// How a voice starts. Control writes it before the play command, and leaves it until the voice has retired.
struct VoiceSpec {
  VoiceId id = 0;
  Source* source = nullptr;
  SharedSound* sound = nullptr;       ///< The name played, if any.
  const SharedSound* file = nullptr;  ///< The name loaded or streamed for it.
  Frames called = 0;                  ///< The frame that the play counts as made on.
  Frames start = 0;                   ///< On the mixer's clock; a frame already past means at once.
  Frames due = endless;  ///< The start that a stream or loop keeps time from, however late it begins.
  Frames cooldown = 0;
  Region region{};
  VoiceValues values{};
  Design design{};
  BusId bus = no_bus;
  int max_instances = 0;
  int fade_in = 0;     ///< Frames.
  int cross_fade = 0;  ///< Frames over which a music track's forerunners fade.
  bool music = false;
};

/// How and why a play ended, or will.
struct Verdict {
  Outcome outcome = Outcome::finished;
  Reason reason = Reason::end_of_sound;
  /// For a steal, the newcomer.
  VoiceId rival = 0;
  std::size_t rival_sound = 0;  ///< A hash, since its name may have been forgotten by the time this is read.
  int rival_priority = 0;
};

/// The renderer's last word on a voice.
struct Ending {
  Verdict verdict{};
  Frames start = -1;  ///< Negative if the voice never began.
  Frames end = 0;
};

/// A verdict that was passed while the voice still sounded.
struct Sentence {
  Verdict verdict{};
  Frames frame = 0;

  /// False if the voice had ended by itself by then.
  bool stands(const Ending& ending) const noexcept {
    const Verdict& last = ending.verdict;
    return ending.end > frame || (last.outcome == Outcome::stopped && last.reason != Reason::replaced);
  }
};

struct alignas(64) SharedVoice {
  VoiceSpec spec;
  /// The generation of a dated play that the renderer has yet to meet, or else -1. Any command for that play
  /// lets the renderer read `spec`.
  std::atomic<std::int64_t> booked{-1};
  Gauge<Frames> began;
  Ending ending;  ///< Written before the renderer hands the slot back, after which it has no use for it.
  SharedVoice* next = nullptr;
};

/// What the renderer says of one voice.
struct alignas(32) VoiceStatus {
  enum class Mode : std::uint8_t { waiting, mixed, unmixed, held, ended };

  Gauge<Frames> frame;  ///< The playhead, in the source's frames.
  /// The rest belongs to the slot's last tenant until this is the present one's.
  std::atomic<std::uint32_t> generation{0};
  Gauge<std::uint32_t> seek_ticket;
  Gauge<float> fade;
  Gauge<float> distance_gain;
  Gauge<Mode> mode;
  Gauge<bool> releasing;  ///< It is fading out for good.
  Gauge<bool> placed;     ///< Its PlaceStatus is its own.
};

/// How a voice in a 3D world was last heard.
class PlaceStatus {
 public:
  void set(const Heard& heard) noexcept {
    const auto words = std::bit_cast<Words>(heard);
    for (std::size_t i = 0; i < words.size(); ++i) words_[i].set(words[i]);
  }

  Heard get() const noexcept {
    Words words{};
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = words_[i].get();
    return std::bit_cast<Heard>(words);
  }

 private:
  using Words = std::array<std::uint32_t, sizeof(Heard) / sizeof(std::uint32_t)>;

  std::array<Gauge<std::uint32_t>, std::tuple_size_v<Words>> words_;
};

}  // namespace mixtide::detail
