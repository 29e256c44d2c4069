#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <vector>

#include <mixtide/limits.hpp>
#include <mixtide/mixer_options.hpp>

#include "core/src/link/channel.hpp"
#include "core/src/link/messages.hpp"

namespace mixtide::detail {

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
};

struct BusStatus {
  Gauge<float> peak;
  Gauge<float> rms;
  Gauge<float> duck_gain{1.0f};
  Gauge<float> reduction_db;
};

/// Sizes and times that both sides work out from the options.
struct Dimensions {
  /// Music tracks alive at once. Music is admitted even when nothing can be stolen for it.
  static constexpr int music_tracks = 4;

  explicit Dimensions(const MixerOptions& options)
      : rate(options.rate),
        quantum(options.quantum),
        glide(static_cast<int>(to_frames(0.015, rate))),
        declick(static_cast<int>(to_frames(0.005, rate))),
        render_voices(options.voices + music_tracks + std::clamp(options.voices, 1024, 4096)),
        slots(render_voices + options.voices + music_tracks + 1),
        commands(std::max(8192, 4 * options.voices)) {}

  int rate;
  int quantum;
  int glide;    ///< Frames in a setter's default ramp.
  int declick;  ///< Frames in the fade of a stop, pause, seek or steal.
  /// Voices that the renderer may hold: the pool, and room for those that fade after leaving it.
  int render_voices;
  /// Those, and a whole pool of plays that wait to join them. So a play always finds a slot.
  int slots;
  int commands;  ///< The queue's capacity, and the most that one quantum takes from it.
};

/// Everything that both threads touch.
struct Link {
  static constexpr std::size_t journal_capacity = 1U << 17U;
  static constexpr std::size_t history_frames = 2 * limits::spectrum_bins;

  Link(const MixerOptions& options, bool journalled)
      : size(options),
        commands(size.commands),
        retired(size.render_voices),
        specs(size.slots),
        voices(size.slots) {
    retired.warm_up();
    if (journalled) journal.emplace(journal_capacity).warm_up();
  }

  const Dimensions size;

  Channel<Command> commands;
  Channel<Retired> retired;  ///< Has room for all its voices, so it cannot overflow.
  std::optional<Channel<JournalEntry>> journal;
  std::vector<VoiceSpec> specs;  ///< By slot.

  // Published by the renderer.
  std::vector<VoiceStatus> voices;  ///< By slot.
  std::array<BusStatus, limits::buses> buses;
  alignas(64) std::atomic<Frames> clock{0};
  std::atomic<std::uint64_t> oldest_epoch{0};  ///< No earlier graph is in use.
  Gauge<int> mixed_voices;
  Gauge<int> virtual_voices;
  Gauge<bool> ringing;
  Gauge<bool> journal_overflowed;
  std::array<Gauge<float>, history_frames> history;  ///< The master in mono, by frame modulo the size.
};

}  // namespace mixtide::detail
