// How commands and dated calls reach the renderer's voices, and how it admits a play on its own frame.
#include <algorithm>

#include "core/src/render/voices/voice_pool.hpp"

namespace mixtide::detail {
namespace {

Command steal(VoiceId victim) noexcept {
  return {Op::stop, slot_of(victim), generation_of(victim)};
}

/// Whether a call dated inside a quantum is made at once for this voice. That way a voice has its right
/// values on its first frame, and one that is stopped as it starts is never heard.
bool comes_first(const Command& command, const RenderVoice& voice, Frames frame) noexcept {
  return command.ramp == default_ramp && voice.spec().start >= frame;
}

}  // namespace

/// Null for a voice that has ended.
RenderVoice* VoicePool::find(const Command& command) noexcept {
  RenderVoice& voice = voices_[command.target];
  if (voice.generation() == command.generation && voice.alive()) [[likely]]
    return &voice;
  std::atomic<std::int64_t>& booked = context_.link.voices[command.target].booked;
  if (booked.load(std::memory_order_acquire) != command.generation) return nullptr;
  booked.store(-1, std::memory_order_relaxed);
  voice.assign(context_, command);
  return &voice;
}

template <class Act>
void VoicePool::for_each_target(const Call& call, Act act) noexcept {
  if (!call.voices) {
    const Command command = call.command.op == Op::play ? steal(call.victim) : call.command;
    if (RenderVoice* voice = find(command)) act(*voice, command);
    return;
  }
  for_each_voice([&](RenderVoice& voice) {
    const VoiceSpec& spec = voice.spec();
    const auto under = [&](BusId top) {
      return top == master_bus ||
             context_.on_way_up(spec.bus, [&](const BusInput& bus) { return bus.id == top; });
    };
    if (voice.admission() <= call.admitted_before && call.voices.covers(spec, under))
      act(voice, addressed(call.command, spec.id));
  });
}

void VoicePool::apply(const Command& command) noexcept {
  if (for_hearing(command.op)) return move_listener(command);
  if (command.op == Op::play) {
    RenderVoice& voice = voices_[command.target];
    voice.assign(context_, command);
    if (const VoiceId victim = admit(voice, context_.clock); victim != 0) apply(steal(victim));
  } else if (RenderVoice* voice = find(command)) {
    if (pool_open_) account(*voice, command);
    deliver(*voice, command);
  }
}

void VoicePool::take(Call& call, Frames frame, bool exact) noexcept {
  if (!pool_open_) open_pool();
  const bool inside = frame > context_.clock;
  if (for_hearing(call.command.op)) return inside ? pool_.hear(call.command) : move_listener(call.command);
  call.admitted_before = admitted_;
  if (call.command.op == Op::play) {
    RenderVoice* voice = find(call.command);
    call.victim = voice != nullptr ? admit(*voice, frame) : 0;
    if (call.victim == 0) return;
  }
  for_each_target(call, [&](RenderVoice& voice, const Command& command) {
    account(voice, command);
    const bool on_its_frame =
        exact && inside && call.command.op == Op::stop && voice.phase() == RenderVoice::Phase::begun;
    if (on_its_frame)
      deliver(voice, Command{Op::ending, command.target, command.generation}.with(Leaving{frame, false}));
    if (!inside || on_its_frame || comes_first(command, voice, frame)) deliver(voice, command);
  });
}

void VoicePool::complete(const Call& call, Frames frame) noexcept {
  if (for_hearing(call.command.op)) return move_listener(call.command);
  if (call.command.op == Op::play && call.victim == 0) return;
  for_each_target(call, [&](RenderVoice& voice, const Command& command) {
    account(voice, command);
    // What came first is said again if it has overtaken an earlier call of its kind.
    if (voice.put_off(command.op, context_.clock, !comes_first(command, voice, frame)))
      deliver(voice, command);
  });
}

bool VoicePool::loaded(const Batch& batch) noexcept {
  bool all = true;
  for_each_play(batch, [&](RenderVoice& voice) { all &= voice.loaded(context_); });
  return all;
}

bool VoicePool::is_track(const Command& play) noexcept {
  const RenderVoice* voice = find(play);
  return voice != nullptr && voice->spec().music;
}

/// Gives the voice whose place it takes, which is yet to be stopped, or 0.
VoiceId VoicePool::admit(RenderVoice& voice, Frames frame) noexcept {
  const VoiceSpec& spec = voice.spec();
  Ruling ruling;
  const Newcomer play = pool_open_ || spec.cooldown > 0 ? pool_.newcomer(spec, spec.values) : Newcomer{};
  if (pool_open_) {
    ruling = pool_.rule(play);
    if (ruling.rejected()) {
      voice.sentence({{ruling.outcome, ruling.reason}, frame});
      voice.end(ruling.reason, spec.start);
      voice.retire(context_);
      return 0;
    }
    if (PoolVoice* victim = ruling.victim) {
      const Verdict verdict{ruling.outcome, ruling.reason, spec.id, hash_of(spec.sound),
                            spec.values.priority};
      if (!victim->stopped) voices_[slot_of(victim->id)].sentence({verdict, frame});
      pool_.stop(*victim, false);
    }
    pool_.enrol(standings_[slot_of(spec.id)] = voice.standing(), spec.sound);
  }
  pool_.note_played(play);
  voice.admit(context_, ++admitted_);
  waiting_.push(voice);
  ++placed_;
  return ruling.victim != nullptr ? ruling.victim->id : 0;
}

void VoicePool::open_pool() noexcept {
  pool_open_ = true;
  for_each_voice([&](RenderVoice& voice) { sorted_.push_back(&voice); });
  std::ranges::sort(sorted_, {}, &RenderVoice::admission);
  for (const RenderVoice* voice : sorted_) {
    PoolVoice& standing = standings_[slot_of(voice->spec().id)] = voice->standing();
    pool_.enrol(standing, voice->spec().sound);
    if (voice->stop_frames() != 0) pool_.stop(standing, voice->stop_frames() > context_.size.glide);
  }
}

/// What a command means for the pool.
void VoicePool::account(const RenderVoice& voice, const Command& command) noexcept {
  if (voice.phase() == RenderVoice::Phase::booked) return;
  PoolVoice& standing = standings_[command.target];
  command.op == Op::stop ? pool_.stop(standing, command.ramp > context_.size.glide)
                         : pool_.take(standing, command);
}

void VoicePool::deliver(RenderVoice& voice, const Command& command) noexcept {
  const bool placed = voice.phase() != RenderVoice::Phase::booked;
  if (command.op == Op::pause || command.op == Op::move) follow_pauses();
  voice.apply(context_, command);
  context_.ranks_stale = true;
  if (voice.alive()) return;
  any_ended_ = true;
  if (!placed) voice.retire(context_);
}

void VoicePool::move_listener(const Command& command) noexcept {
  pool_.hear(command);
  RenderListeners& listeners = context_.listeners;
  if (!listeners.take(command, context_.ramp_frames(command.ramp, true), context_.longest_jump())) return;
  context_.record(command.op == Op::listener
                      ? place_command(listeners.target.listeners[command.target], command.ramp)
                      : command);
}

}  // namespace mixtide::detail
