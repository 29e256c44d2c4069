#pragma once

#include <vector>

#include "core/src/render/voices/render_voice.hpp"

namespace mixtide::detail {

/// The renderer's voices: when each begins, which are mixed, and handing them back to control. That is in
/// voice_pool.cpp, and how commands and dated calls reach them is in voice_pool_commands.cpp, and how a
/// synced batch finds its frame is in voice_pool_sync.cpp.
class VoicePool {
 public:
  VoicePool(RenderContext& context, const MixerOptions& options);
  /// Game thread.
  void add_page(std::uint32_t first_slot);

  /// Carries out a voice's command from the queue, or the listener's.
  void apply(const Command& command) noexcept;
  /// The same for a call dated `frame`. Inside a quantum, this does only what cannot wait for the boundary.
  /// With `exact`, a stop does not wait for it either.
  void take(Call& call, Frames frame, bool exact) noexcept;
  /// Does the rest, on that boundary.
  void complete(const Call& call, Frames frame) noexcept;
  /// Whether the sounds of a batch's plays are ready, or no longer matter.
  bool loaded(const Batch& batch) noexcept;
  bool is_track(const Command& play) noexcept;

  /// Whether a synced batch has to be run now. If so, it is given its frame.
  bool comes_due(Batch& batch) noexcept;
  /// Sets its plays to begin there.
  void prepare(const Batch& batch) noexcept;

  /// Brings the voices in line with their sounds' targets. `replaced` is as in RenderVoice::drive().
  void drive(int replaced) noexcept;

  /// A bus has been paused or resumed, or has a new parent. The voices follow in follow_pauses().
  void note_pauses(int ramp) noexcept;
  void follow_pauses() noexcept;
  /// A bus was paused or resumed on `frame`, inside this quantum, with no ramp of its own.
  void pause_from(Frames frame) noexcept;
  /// Crossfades the voices of a bus that is being removed to its parent.
  void rehome(const BusInput& bus, int ramp) noexcept;
  /// That bus has faded.
  void leave(const BusInput& bus) noexcept;

  /// Hands back the voices that commands have ended.
  void retire_ended() noexcept;
  /// Whether the next render() has to rank voices, and so needs each bus's path gain.
  bool crowded() const noexcept { return placed_ > audible_; }
  /// Adds one quantum of every voice to its bus.
  void render() noexcept;

 private:
  friend class Probe;
  struct Contender {
    std::uint64_t rank;
    std::uint32_t seniority;  ///< Index in `begun_`, which breaks ties.
  };

  /// Those that have been admitted and have not ended.
  template <class Act>
  void for_each_voice(Act act) noexcept {
    const auto if_alive = [&](RenderVoice& voice) {
      if (voice.alive()) act(voice);
    };
    waiting_.for_each(if_alive);
    for (RenderVoice* voice : begun_) if_alive(*voice);
  }
  template <class Act>
  void for_each_target(const Call& call, Act act) noexcept;
  template <class Act>
  void for_each_play(const Batch& batch, Act act) noexcept {
    batch.calls.for_each([&](const Call& call) {
      if (RenderVoice* voice = call.command.op == Op::play ? find(call.command) : nullptr) act(*voice);
    });
  }
  RenderVoice* find(const Command& command) noexcept;
  RenderVoice* reference_of(const SyncPoint& point) noexcept;
  /// For a track that follows another: where that is on this frame.
  void follow_old_track(RenderVoice& track) noexcept;
  VoiceId admit(RenderVoice& voice, Frames frame) noexcept;
  void open_pool() noexcept;
  void account(const RenderVoice& voice, const Command& command) noexcept;
  void deliver(RenderVoice& voice, const Command& command) noexcept;
  void move_listener(const Command& command) noexcept;

  void begin_ready() noexcept;
  void rank() noexcept;
  bool retire_if_ended(RenderVoice& voice) noexcept;

  RenderContext& context_;
  std::size_t audible_;
  Paged<RenderVoice> voices_;
  Line<RenderVoice> waiting_;        // In order of admission.
  std::vector<RenderVoice*> begun_;  // In order of beginning, which fixes the order of summing.
  std::size_t placed_ = 0;           // On the two together.
  std::vector<Contender> contenders_;
  bool any_ended_ = false;
  bool any_denied_ = false;
  std::optional<int> pause_ramp_;  // Of changes to the buses' pauses that the voices have yet to follow.
  std::uint64_t listener_seen_ = 0;
  std::uint64_t admitted_ = 0;
  std::uint64_t lost_track_ = 0;  // The admission of a track that has just ended with no successor.

  // Control admits the plays of the queue, so none of this is kept up until the first dated call.
  bool pool_open_ = false;
  Pool pool_;
  Paged<PoolVoice> standings_;
  std::vector<RenderVoice*> sorted_;
};

}  // namespace mixtide::detail
