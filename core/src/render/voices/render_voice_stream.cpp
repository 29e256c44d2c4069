// How a voice keeps in step with its stream: waiting for sound, and doing without while it cannot be heard.
#include "core/src/render/voices/render_voice.hpp"

namespace mixtide::detail {

/// Whether the source has this quantum, a fade-out after it, and `spare` source frames more.
bool RenderVoice::supplied(const RenderContext& context, const Playhead& head, int spare) const noexcept {
  dsp::Reach reach = dsp::reach(dsp::Interpolation::sinc, &context.sinc_tables.for_step(step()), step(),
                                context.size.quantum + context.size.declick);
  reach.after = std::max<Frames>(reach.after, spare);
  return head.supplied(*spec_.source, order_, reach);
}

/// A stream that is about to run dry fades out on what it still has, and waits.
void RenderVoice::watch_supply(RenderContext& context) noexcept {
  const bool starved = !supplied(context, head_, starved_ ? stream_head_start : 0);
  if (starved && spec_.source->load_state() == LoadState::failed) {
    if (!releasing()) reason_ = Reason::unreadable;
    if (mode_ == VoiceStatus::Mode::held) return end(reason_, context.clock);
    if (!ramps_.moving(Ramps::release)) ramps_.set(Ramps::release, 0, context.size.declick);
    return ramps_.hasten(Ramps::release, context.size.declick);
  }
  if (starved == starved_) return;
  starved_ = starved;
  if (starved) spec_.source->underruns.fetch_add(1, std::memory_order_relaxed);
  context.ranks_stale = true;
  hold_or_go(context.size.declick);
}

/// Whether a stream is mixed in this quantum. One that is not `wanted` keeps time, and soon goes to sleep.
bool RenderVoice::watch_stream(RenderContext& context, bool wanted) noexcept {
  Source& source = *spec_.source;
  if (source.load_state() == LoadState::failed) watch_supply(context);
  if (wanted && (!absence_ || (granted_ && come_back(context)))) {
    source.need(Source::Need::now);
    watch_supply(context);
    return true;
  }
  if (wanted && granted_) return false;
  if (std::exchange(starved_, false)) hold_or_go(0);
  if (!absence_) absence_ = Absence{};
  const int half_a_second = context.size.rate / 2;
  absence_->frames = std::min(absence_->frames + context.size.quantum, half_a_second);
  // Only decoding can find the end of a sound that does not state its length.
  absence_->asleep = absence_->frames == half_a_second && order_.length != endless;
  // It wakes after a fixed time, and not as soon as it can, so that a capture can repeat it.
  if (absence_->asleep) absence_->wake_in = 2 * context.size.glide;
  source.need(absence_->asleep ? Source::Need::none : Source::Need::soon);
  return false;
}

/// False while the stream is still on its way to where the voice has got to.
bool RenderVoice::come_back(RenderContext& context) noexcept {
  Source& source = *spec_.source;
  Absence& absence = *absence_;
  absence.frames = 0;
  if (std::exchange(absence.asleep, false)) {
    source.follow(head_.frame, head_.frame, order_.looping);
    source.need(Source::Need::soon);
  }
  const bool waking = absence.wake_in > 0;
  if (waking || !supplied(context, head_, absence.waited ? stream_head_start : 0)) {
    if (waking) absence.wake_in -= context.size.quantum;
    if (!waking) source.came_back_late.store(true, std::memory_order_relaxed);
    absence.waited = true;
    return false;
  }
  if (absence.waited) ramps_.rise(Ramps::presence, context.size.declick);
  absence_.reset();
  return true;
}

}  // namespace mixtide::detail
