// What the two threads share for one voice.
#pragma once

#include <atomic>
#include <bit>
#include <cstring>

#include <mixtide/event.hpp>
#include "core/src/link/command.hpp"
#include "core/src/link/region.hpp"
#include "core/src/link/space/heard.hpp"

namespace mixtide::detail {

class Source;
struct PoolVoice;
struct DriveTarget;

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
  std::size_t hash = 0;                  ///< Of its name.
  std::span<const DriveTarget> targets;  ///< The renderer's: what links and snapshots drive in its voices.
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
  FadeCurve curve : 8 = FadeCurve::linear;
  Follow follow : 8 = Follow::no;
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

/// A struct that one thread publishes, and others read whole. The writer never waits.
template <class T>
class Published {
 public:
  void set(const T& value) noexcept {
    const std::uint32_t version = version_.load(std::memory_order_relaxed);
    version_.store(version + 1, std::memory_order_relaxed);
    // Word by word, since a wider copy would wait for the stores that made the value.
#pragma GCC unroll 16
    for (std::size_t i = 0; i < words_.size(); ++i) {
      std::uint32_t word = 0;
      std::memcpy(&word, reinterpret_cast<const std::byte*>(&value) + i * sizeof word, sizeof word);
      words_[i].store(word, std::memory_order_release);
    }
    version_.store(version + 2, std::memory_order_release);
  }

  T get() const noexcept {
    for (Words words{};;) {
      const std::uint32_t version = version_.load(std::memory_order_acquire);
      for (std::size_t i = 0; i < words.size(); ++i) words[i] = words_[i].load(std::memory_order_acquire);
      if (version % 2 == 0 && version == version_.load(std::memory_order_relaxed))
        return std::bit_cast<T>(words);
    }
  }

 private:
  using Words = std::array<std::uint32_t, sizeof(T) / sizeof(std::uint32_t)>;

  std::atomic<std::uint32_t> version_{0};
  std::array<std::atomic<std::uint32_t>, std::tuple_size_v<Words>> words_{};
};

/// How a voice in a 3D world was last heard.
using PlaceStatus = Published<Heard>;

/// A playhead's way, counted on across loops. It is published again only when it is no longer a straight
/// line.
struct Progress {
  Frames clock;  ///< When it was on `frame`.
  double frame;
  double speed;  ///< The source's frames to one of the mixer's, on the way there.
  double floor;  ///< Where it began, or last sought to.
  std::uint32_t seeks;
  std::uint32_t stands;  ///< 1 if it went no further.
};

/// A beat or a marker that a voice has passed.
struct Passing {
  VoiceId voice;
  Frames frame;
  std::int64_t beat;
  const Marker* marker;  ///< Null for a beat.
};

}  // namespace mixtide::detail
