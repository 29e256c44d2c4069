// How a synced batch finds its frame, and how its plays take up from the voice that it followed.
#include "core/src/render/voices/voice_pool.hpp"

namespace mixtide::detail {

/// Null if there is none, or it is on its way out.
RenderVoice* VoicePool::reference_of(const SyncPoint& point) noexcept {
  if (!pool_open_) open_pool();
  VoiceId id = point.reference;
  for (const PoolVoice* track : pool_.music()) {
    if (point.reference == 0 && voices_[slot_of(track->id)].alive()) id = track->id;
  }
  RenderVoice* voice =
      id != 0 && slot_of(id) != no_slot ? find({Op::play, slot_of(id), generation_of(id)}) : nullptr;
  return voice != nullptr && voice->stop_frames() == 0 && !voice->replaced() ? voice : nullptr;
}

bool VoicePool::comes_due(Batch& batch) noexcept {
  const Frames from = std::max(batch.key.frame, context_.clock);
  const Frames boundary = context_.clock + context_.size.quantum;
  RenderVoice* reference = reference_of(batch.sync);
  if (reference != nullptr && !reference->runs(context_) && reference->alive()) {
    static_cast<void>(loaded(batch));
    return false;
  }
  if (reference != nullptr && !reference->alive()) {
    any_ended_ = true;
    reference = nullptr;
  }
  batch.pointless = reference != nullptr && !reference->has(batch.sync);
  const std::optional<Moment> point = reference != nullptr && !batch.pointless
                                          ? reference->next_point(context_, batch.sync, from)
                                          : std::nullopt;

  // A crossfade finishes at the end, and a sound that joins there has to start ringing in just ahead of it.
  int early = 0;
  int lead = 0;
  if (point) {
    for_each_play(batch, [&](RenderVoice& voice) {
      if (voice.spec().follow != Follow::no) voice.take_up_from(context_, point->time);
      if (batch.sync.kind == SyncPoint::Kind::end) early = std::max(early, voice.spec().cross_fade);
    });
    if (batch.sync.kind == SyncPoint::Kind::end && early == 0) lead = reference->ring_frames(context_);
  }
  const bool ready = loaded(batch);
  if (!point) {
    batch.heard_at = from;
    return ready && (reference == nullptr || batch.pointless || batch.missed >= 0);
  }
  const Frames frame = std::max(point->frame - early, from);
  // A point that is on the boundary is taken now, in case the playhead is past it by then.
  if (frame - lead > boundary) return false;
  if (!ready && point->frame < boundary && batch.missed < 0) batch.missed = frame;
  batch.heard_at = frame;
  return ready;
}

void VoicePool::prepare(const Batch& batch) noexcept {
  RenderVoice* reference = reference_of(batch.sync);
  const Frames from = std::max(batch.key.frame, context_.clock);
  const bool follows = reference != nullptr && !batch.pointless && reference->runs(context_);
  const std::optional<Moment> point =
      follows ? reference->next_point(context_, batch.sync, from) : std::nullopt;
  const bool at_end = point && batch.sync.kind == SyncPoint::Kind::end;
  for_each_play(batch, [&](RenderVoice& voice) {
    if (at_end && point->frame > batch.heard_at) {
      // Its own crossfade may be shorter than the one that dated the batch, or have too little time left.
      const Frames start = std::max(point->frame - voice.spec().cross_fade, batch.heard_at);
      if (voice.spec().cross_fade > 0)
        return voice.enter(context_, start, reference->time_at(context_, start),
                           static_cast<int>(point->frame - start));
    }
    voice.enter(context_, batch.heard_at,
                point ? std::optional(reference->time_at(context_, batch.heard_at, &*point)) : std::nullopt);
    if (at_end && point->frame == batch.heard_at) voice.join(context_, *reference, *point);
  });
}

void VoicePool::follow_old_track(RenderVoice& track) noexcept {
  RenderVoice* old = nullptr;
  for (RenderVoice* voice : begun_) {
    if (voice->alive() && voice->spec().music && voice->admission() < track.admission() &&
        (old == nullptr || voice->admission() > old->admission()))
      old = voice;
  }
  if (old != nullptr && track.spec().start < context_.clock + context_.size.quantum)
    track.take_up_from(context_, old->time_at(context_, std::max(track.spec().start, context_.clock)));
}

}  // namespace mixtide::detail
