#include "core/src/render/voices/voice_pool.hpp"

#include <algorithm>

namespace mixtide::detail {
namespace {

using Phase = RenderVoice::Phase;

/// Generations count plays, and wrap.
bool played_before(const RenderVoice& a, const RenderVoice& b) noexcept {
  return static_cast<std::int32_t>(a.generation() - b.generation()) < 0;
}

}  // namespace

VoicePool::VoicePool(RenderContext& context, int audible_voices)
    : context_(context), audible_(audible_voices), voices_(context.size.slots) {
  // Filled once, so that the audio thread meets no untouched page.
  for (auto* list : {&waiting_, &begun_}) {
    list->resize(context.size.render_voices);
    list->clear();
  }
  contenders_.resize(context.size.render_voices);
}

void VoicePool::apply(const Command& command) noexcept {
  if (command.op == Op::listener) {
    const int frames = context_.ramp_frames(command.ramp, true);
    context_.listener.move_to(command.payload<Listener>(), frames, 4 * context_.size.glide);
    if (!context_.listener.moving()) relocate_all(frames);
    return context_.record(command);
  }
  RenderVoice& voice = voices_[command.target];
  if (command.op == Op::play) {
    voice.assign(context_, command);
    waiting_.push_back(&voice);
  } else if (voice.generation() == command.generation &&
             (voice.phase() == Phase::begun || voice.phase() == Phase::waiting)) {
    voice.apply(context_, command);
    any_ended_ |= voice.phase() == Phase::ended;
    context_.ranks_stale = true;
  }
}

bool VoicePool::begins_from(const Command& command, Frames frame) const noexcept {
  const RenderVoice& voice = voices_[command.target];
  return voice.phase() == Phase::waiting && voice.spec().start >= frame;
}

void VoicePool::relocate_all(int frames) noexcept {
  for (RenderVoice* voice : begun_) voice->relocate(context_, frames);
  context_.ranks_stale = true;
}

void VoicePool::retire_from(std::vector<RenderVoice*>& list) noexcept {
  std::erase_if(list, [&](RenderVoice* voice) {
    if (voice->phase() != Phase::ended) return false;
    context_.link.retired.push(voice->retire());
    return true;
  });
}

void VoicePool::retire_ended() noexcept {
  if (!any_ended_) return;
  retire_from(waiting_);
  retire_from(begun_);
  any_ended_ = false;
  context_.ranks_stale = true;
}

void VoicePool::begin_ready() noexcept {
  const std::size_t first = begun_.size();
  std::erase_if(waiting_, [&](RenderVoice* voice) {
    const bool ready = voice->phase() == Phase::waiting && voice->ready(context_);
    any_ended_ |= voice->phase() == Phase::ended;
    if (ready) begun_.push_back(voice);
    return ready;
  });
  // By first frame, then by play: the order in which they happened to arrive must not reach the bits.
  const auto offset = [&](const RenderVoice* voice) {
    return std::max<Frames>(voice->spec().start - context_.clock, 0);
  };
  std::sort(begun_.begin() + first, begun_.end(), [&](const RenderVoice* a, const RenderVoice* b) {
    return offset(a) != offset(b) ? offset(a) < offset(b) : played_before(*a, *b);
  });

  for (std::size_t i = first; i < begun_.size(); ++i) {
    RenderVoice& voice = *begun_[i];
    if (voice.phase() == Phase::ended) continue;
    voice.begin(context_);
    if (!voice.spec().music) continue;
    for (const auto* list : {&waiting_, &begun_}) {
      for (RenderVoice* other : *list) {
        if (other->phase() == Phase::ended || !other->spec().music || !played_before(*other, voice)) continue;
        other->replace(context_, static_cast<int>(offset(&voice)), voice.spec().cross_fade);
        any_ended_ = true;
      }
    }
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
  if (context_.listener.moving()) {
    context_.listener.advance(context_.size.quantum);
    relocate_all(context_.size.quantum);
  }
  if (!waiting_.empty()) begin_ready();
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
