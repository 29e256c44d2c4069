#include "core/src/render/voices/voice_pool.hpp"

#include <algorithm>

namespace mixtide::detail {

VoicePool::VoicePool(RenderContext& context, const MixerOptions& options)
    : context_(context),
      audible_(options.audible_voices),
      begun_(room_for<RenderVoice*>(context.size.render_voices)),
      contenders_(context.size.render_voices),
      pool_(options, Side::render, context.size.slots),
      sorted_(room_for<RenderVoice*>(context.size.render_voices)) {}

void VoicePool::add_page(std::uint32_t first_slot) {
  voices_.add_page(first_slot);
  standings_.add_page(first_slot);
  context_.filters.add_page(first_slot);
  context_.placements.add_page(first_slot);
  context_.sends.add_page(first_slot);
  context_.drives.add_page(first_slot);
}

void VoicePool::note_pauses(int ramp) noexcept {
  if (pause_ramp_ != ramp) follow_pauses();
  pause_ramp_ = ramp;
}

void VoicePool::follow_pauses() noexcept {
  if (const std::optional<int> ramp = std::exchange(pause_ramp_, {}))
    for_each_voice([&](RenderVoice& voice) { voice.follow_pauses(context_, *ramp); });
}

void VoicePool::pause_from(Frames frame) noexcept {
  waiting_.for_each([&](RenderVoice& voice) {
    if (voice.alive() && voice.spec().start >= frame) voice.follow_pauses(context_, default_ramp);
  });
}

void VoicePool::drive(int replaced) noexcept {
  for (RenderVoice* voice : begun_) {
    if (voice->driven() || replaced >= 0) voice->drive(context_, replaced);
  }
  context_.ranks_stale = true;
}

void VoicePool::rehome(const BusInput& bus, int ramp) noexcept {
  for_each_voice([&](RenderVoice& voice) {
    if (voice.spec().bus == bus.id) voice.move_to(context_, bus.parent, ramp);
  });
}

void VoicePool::leave(const BusInput& bus) noexcept {
  for (RenderVoice* voice : begun_) voice->leave(context_, bus);
}

bool VoicePool::retire_if_ended(RenderVoice& voice) noexcept {
  if (voice.phase() != RenderVoice::Phase::ended) return false;
  if (pool_open_) pool_.stop(standings_[slot_of(voice.spec().id)], false);
  if (voice.spec().music && !voice.replaced()) lost_track_ = std::max(lost_track_, voice.admission());
  voice.retire(context_);
  --placed_;
  return true;
}

void VoicePool::retire_ended() noexcept {
  if (std::exchange(any_ended_, false)) {
    waiting_.sift([&](RenderVoice& voice) { return retire_if_ended(voice); });
    std::erase_if(begun_, [&](RenderVoice* voice) { return retire_if_ended(*voice); });
    context_.ranks_stale = true;
  }
  if (const std::uint64_t lost = std::exchange(lost_track_, 0); lost != 0) {
    for (RenderVoice* voice : begun_) {
      if (voice->replaced() && voice->admission() < lost) voice->orphan();
    }
  }
  context_.link.retired.give(context_.retired);
}

void VoicePool::begin_ready() noexcept {
  const std::size_t first = begun_.size();
  waiting_.sift([&](RenderVoice& voice) {
    if (voice.alive() && voice.spec().follow != Follow::no) follow_old_track(voice);
    const bool ready = voice.alive() && begun_.size() < contenders_.size() && voice.ready(context_);
    any_ended_ |= !voice.alive();
    if (ready) begun_.push_back(&voice);
    return ready;
  });
  // By first frame, then by play: the order in which they happened to arrive must not reach the bits.
  const auto offset = [&](const RenderVoice* voice) {
    return std::max<Frames>(voice->spec().start - context_.clock, 0);
  };
  std::sort(begun_.begin() + first, begun_.end(), [&](const RenderVoice* a, const RenderVoice* b) {
    return std::pair(offset(a), a->admission()) < std::pair(offset(b), b->admission());
  });

  for (std::size_t i = first; i < begun_.size(); ++i) {
    RenderVoice& voice = *begun_[i];
    if (!voice.alive()) continue;
    voice.begin(context_);
    if (!voice.spec().music) continue;
    for_each_voice([&](RenderVoice& other) {
      if (!other.spec().music || other.admission() >= voice.admission()) return;
      other.replace(context_, context_.clock + offset(&voice), voice.spec().cross_fade, voice.spec().curve);
      any_ended_ = true;
    });
  }
}

void VoicePool::rank() noexcept {
  context_.ranks_stale = false;
  if (begun_.size() <= audible_ && !any_denied_) return;
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < begun_.size(); ++i) {
    if (begun_[i]->contends()) {
      contenders_[count++] = {begun_[i]->rank(), i};
    } else if (begun_.size() <= audible_) {
      begun_[i]->grant(context_, true);
    }
  }
  const std::size_t granted = std::min(count, audible_);
  std::nth_element(contenders_.begin(), contenders_.begin() + granted, contenders_.begin() + count,
                   [](const Contender& a, const Contender& b) {
                     return a.rank != b.rank ? a.rank > b.rank : a.seniority < b.seniority;
                   });
  for (std::size_t i = 0; i < count; ++i) begun_[contenders_[i].seniority]->grant(context_, i < granted);
  any_denied_ = begun_.size() > audible_;
}

void VoicePool::render() noexcept {
  RenderListeners& listeners = context_.listeners;
  if (std::exchange(listener_seen_, listeners.moves) != listeners.moves) {
    for (RenderVoice* voice : begun_) voice->follow_listener(context_);
    context_.ranks_stale = true;
  }
  if (listeners.moving()) {
    listeners.advance(context_.size.quantum);
    for (RenderVoice* voice : begun_) voice->follow_paths(context_);
    context_.ranks_stale = true;
  }
  if (context_.bus_pitch_frames >= 0) {
    for (RenderVoice* voice : begun_) voice->follow_bus_pitch(context_.bus_pitch_frames);
  }
  if (waiting_.front() != nullptr) begin_ready();
  retire_ended();
  if (context_.ranks_stale) rank();

  int mixed = 0;
  int unmixed = 0;
  bool ended = false;
  const std::size_t count = begun_.size();
  RenderVoice* const* const voices = begun_.data();
  for (std::size_t i = 0; i < count; ++i) {
    if (i + 4 < count) voices[i + 4]->prefetch_state(0, 3);
    if (i + 2 < count) voices[i]->precede(*voices[i + 2]);
    voices[i]->render(context_);
    const VoiceStatus::Mode mode = voices[i]->mode();
    mixed += static_cast<int>(mode == VoiceStatus::Mode::mixed);
    unmixed += static_cast<int>(mode == VoiceStatus::Mode::unmixed);
    ended |= mode == VoiceStatus::Mode::ended;
  }
  context_.link.mixed_voices.set(mixed);
  context_.link.virtual_voices.set(unmixed);
  any_ended_ = ended;
  retire_ended();
}

}  // namespace mixtide::detail
