#include "core/src/render/voice_pool.hpp"

#include <algorithm>

namespace mixtide::detail {
namespace {

using Phase = RenderVoice::Phase;

/// Generations count plays, and wrap.
bool played_before(const RenderVoice& a, const RenderVoice& b) noexcept {
  return static_cast<std::int32_t>(a.generation() - b.generation()) < 0;
}

}  // namespace

VoicePool::VoicePool(Studio& studio, int audible_voices)
    : studio_(studio), audible_(audible_voices), voices_(studio.size.slots) {
  // Filled once, so that the audio thread meets no untouched page.
  for (auto* list : {&waiting_, &begun_}) {
    list->resize(studio.size.seats);
    list->clear();
  }
  contenders_.resize(studio.size.seats);
}

void VoicePool::apply(const Command& command) noexcept {
  if (command.op == Op::listener) {
    const int frames = studio_.ramp_frames(command.ramp, true);
    studio_.listener.move_to(command.payload<Listener>(), frames, 4 * studio_.size.glide);
    if (!studio_.listener.moving()) relocate_all(frames);
    return studio_.record(command);
  }
  RenderVoice& voice = voices_[command.target];
  if (command.op == Op::play) {
    voice.assign(studio_, command);
    waiting_.push_back(&voice);
  } else if (voice.generation() == command.generation &&
             (voice.phase() == Phase::begun || voice.phase() == Phase::waiting)) {
    voice.apply(studio_, command);
    any_ended_ |= voice.phase() == Phase::ended;
    studio_.ranks_stale = true;
  }
}

bool VoicePool::begins_from(const Command& command, Frames frame) const noexcept {
  const RenderVoice& voice = voices_[command.target];
  return voice.phase() == Phase::waiting && voice.spec().start >= frame;
}

void VoicePool::relocate_all(int frames) noexcept {
  for (RenderVoice* voice : begun_) voice->relocate(studio_, frames);
  studio_.ranks_stale = true;
}

void VoicePool::retire_from(std::vector<RenderVoice*>& list) noexcept {
  std::erase_if(list, [&](RenderVoice* voice) {
    if (voice->phase() != Phase::ended) return false;
    studio_.link.retired.push(voice->retire());
    return true;
  });
}

void VoicePool::retire_ended() noexcept {
  if (!any_ended_) return;
  retire_from(waiting_);
  retire_from(begun_);
  any_ended_ = false;
  studio_.ranks_stale = true;
}

void VoicePool::begin_ready() noexcept {
  const std::size_t first = begun_.size();
  std::erase_if(waiting_, [&](RenderVoice* voice) {
    const bool ready = voice->phase() == Phase::waiting && voice->ready(studio_);
    any_ended_ |= voice->phase() == Phase::ended;
    if (ready) begun_.push_back(voice);
    return ready;
  });
  // By first frame, then by play: the order in which they happened to arrive must not reach the bits.
  const auto offset = [&](const RenderVoice* voice) {
    return std::max<Frames>(voice->spec().start - studio_.clock, 0);
  };
  std::sort(begun_.begin() + first, begun_.end(), [&](const RenderVoice* a, const RenderVoice* b) {
    return offset(a) != offset(b) ? offset(a) < offset(b) : played_before(*a, *b);
  });

  for (std::size_t i = first; i < begun_.size(); ++i) {
    RenderVoice& voice = *begun_[i];
    if (voice.phase() == Phase::ended) continue;
    voice.begin(studio_);
    if (!voice.spec().music) continue;
    for (const auto* list : {&waiting_, &begun_}) {
      for (RenderVoice* other : *list) {
        if (other->phase() == Phase::ended || !other->spec().music || !played_before(*other, voice)) continue;
        other->replace(studio_, static_cast<int>(offset(&voice)), voice.spec().cross_fade);
        any_ended_ = true;
      }
    }
  }
}

void VoicePool::rank() noexcept {
  studio_.ranks_stale = false;
  if (begun_.size() <= audible_ && !any_denied_) return;
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < begun_.size(); ++i) {
    if (begun_[i]->contends()) {
      contenders_[count++] = {begun_[i]->rank(), i};
    } else if (begun_.size() <= audible_) {
      begun_[i]->grant(studio_, true);
    }
  }
  const std::size_t granted = std::min(count, audible_);
  std::nth_element(contenders_.begin(), contenders_.begin() + granted, contenders_.begin() + count,
                   [](const Contender& a, const Contender& b) {
                     return a.rank != b.rank ? a.rank > b.rank : a.seniority < b.seniority;
                   });
  for (std::size_t i = 0; i < count; ++i) begun_[contenders_[i].seniority]->grant(studio_, i < granted);
  any_denied_ = begun_.size() > audible_;
}

void VoicePool::render() noexcept {
  if (studio_.listener.moving()) {
    studio_.listener.advance(studio_.size.quantum);
    relocate_all(studio_.size.quantum);
  }
  if (!waiting_.empty()) begin_ready();
  retire_ended();
  if (studio_.ranks_stale) rank();

  int mixed = 0;
  int unmixed = 0;
  bool ended = false;
  const std::size_t count = begun_.size();
  RenderVoice* const* const voices = begun_.data();
  for (std::size_t i = 0; i < count; ++i) {
    if (i + 4 < count) voices[i + 4]->prefetch_state(0, 3);
    if (i + 2 < count) voices[i]->precede(*voices[i + 2]);
    voices[i]->render(studio_);
    const VoiceStatus::Stage stage = voices[i]->stage();
    mixed += static_cast<int>(stage == VoiceStatus::Stage::mixed);
    unmixed += static_cast<int>(stage == VoiceStatus::Stage::unmixed);
    ended |= stage == VoiceStatus::Stage::ended;
  }
  studio_.link.mixed_voices.set(mixed);
  studio_.link.virtual_voices.set(unmixed);
  any_ended_ = ended;
  retire_ended();
}

}  // namespace mixtide::detail
