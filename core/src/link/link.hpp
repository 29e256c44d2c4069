#pragma once

#include <array>
#include <atomic>
#include <optional>

#include <mixtide/mixer_options.hpp>
#include "core/src/link/batch.hpp"
#include "core/src/link/channel.hpp"
#include "core/src/link/handover.hpp"
#include "core/src/link/paged.hpp"

namespace mixtide::detail {

struct BusStatus {
  Gauge<BusId> id;             ///< Whose levels these are.
  std::atomic<BusId> gone{0};  ///< The last removed bus of this index that the renderer is done with.
  Gauge<float> peak;
  Gauge<float> rms;
  Gauge<float> duck_gain{1.0f};
  Gauge<float> reduction_db;
};

/// A parameter or a snapshot, as far as its glide has come.
struct InputStatus {
  Gauge<float> value;
  Gauge<std::uint32_t> raised;  ///< A snapshot's: higher for one that was raised later.
};

/// Memory that control lends to the renderer, which hands it back when it is done with it.
struct Parcel {
  mutable const Parcel* next = nullptr;
};

/// A ramp's length for a command. A time that is not finite counts as none given.
inline int to_ramp(Over over, int rate) noexcept {
  if (!over || !std::isfinite(over->count())) return default_ramp;
  return static_cast<int>(std::min<Frames>(to_frames(over->count(), rate), INT32_MAX / 2));
}

/// Sizes and times that both sides work out from the options.
struct Dimensions {
  /// Music tracks alive at once. Music is admitted even when nothing can be stolen for it.
  static constexpr int music_tracks = 4;

  explicit Dimensions(const MixerOptions& options)
      : rate(options.rate),
        quantum(options.quantum),
        channels(channels_of(options.speakers)),
        glide(static_cast<int>(to_frames(0.015, rate))),
        declick(static_cast<int>(to_frames(0.005, rate))),
        render_voices(options.voices + music_tracks + std::clamp(options.voices, 1024, 4096)),
        slots(render_voices + options.voices + music_tracks + 1),
        commands(std::max(8192, 4 * options.voices)) {}

  int rate;
  int quantum;
  int channels;  ///< Of every bus.
  int glide;     ///< Frames in a setter's default ramp.
  int declick;   ///< Frames in the fade of a stop, pause, seek or steal.
  /// Plays that the renderer takes from the queue, and the most that sound at once: the pool, and room for
  /// those that fade after leaving it.
  int render_voices;
  /// Those, and a whole pool of plays that wait to join them. Only dated plays can need more slots.
  int slots;
  int commands;  ///< The queue's capacity, and the most that one quantum takes from it.
};

/// What the game thread may ask of the renderer directly.
class RendererPort {
 public:
  /// These allocate, for a slot or a bus that no command has named yet.
  virtual void add_voice_page(std::uint32_t first_slot) = 0;
  virtual void add_bus(int index) = 0;
  /// This too, before the first command that asks for headphones.
  virtual void add_headphones() = 0;
  /// Only while render() cannot be running: carries out the commands that are due, and renders nothing.
  virtual void drain() noexcept = 0;

 protected:
  ~RendererPort() = default;
};

/// Everything that both threads touch.
struct Link {
  static constexpr std::size_t journal_capacity = 1U << 17U;
  static constexpr std::size_t history_frames = 2 * limits::spectrum_bins;

  Link(const MixerOptions& options, bool journalled)
      : size(options), space(options.space), usual(space.usual_voice()), commands(size.commands) {
    if (journalled) journal.emplace(journal_capacity);
  }

  const Dimensions size;
  const SpaceValues space;
  const VoiceValues usual;  ///< Before a play gives any.
  Paged<SharedVoice> voices;

  // To the renderer.
  Channel<Command> commands;
  Handover<Batch> booked;
  std::atomic<std::uint32_t> cancellations{0};  ///< Counts batches.

  // From it.
  Handover<SharedVoice> retired;
  Handover<Batch> spent;
  Handover<const Parcel> returned;
  std::optional<Channel<JournalEntry>> journal;
  Paged<VoiceStatus> statuses;
  Paged<PlaceStatus> places;
  Paged<Published<Progress>> progress;
  Channel<Passing> passings{2048};
  Gauge<bool> passings_lost;
  std::array<InputStatus, limits::parameters> inputs;
  std::array<BusStatus, bus_indices> buses;
  alignas(64) std::atomic<Frames> clock{0};
  std::atomic<std::uint32_t> waits_ended{
      0};                ///< Counts the batches that ran, or were dropped, after waiting.
  Gauge<Frames> handed;  ///< How much of the clock render() has handed out.
  Gauge<int> mixed_voices;
  Gauge<int> virtual_voices;
  Gauge<bool> ringing;
  Gauge<bool> journal_overflowed;
  /// The master in mono, by frame modulo the size. Each holds the bits of two, which halves the stores.
  std::array<Gauge<std::uint64_t>, history_frames / 2> history;
};

}  // namespace mixtide::detail
