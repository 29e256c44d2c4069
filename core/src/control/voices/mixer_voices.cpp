// The Mixer's verbs that start voices or act on many.
#include "core/src/access.hpp"
#include "core/src/control/control.hpp"
#include "core/src/sources/clip_data.hpp"

namespace mixtide {
namespace {

using detail::Access;
using detail::Control;
using detail::Slot;

constexpr detail::Verdict requested{Outcome::stopped, Reason::requested};
constexpr detail::Verdict unloaded{Outcome::stopped, Reason::unloaded};

Voice launch(Control* control, const detail::PlayRequest& request, const PlayOptions& options) {
  const auto lock = control->lock();
  return Access::voice(control, control->play(request, options));
}

PlayOptions as_play(const MusicOptions& music) {
  return {.volume = music.volume,
          .loop = music.loop,
          .fade_in = music.fade_in,
          .start = music.start,
          .on_end = music.on_end};
}

/// Calls `act(slot)` for the voices played under a name, or picked as that file.
template <class Act>
void for_sound(Control* control, std::string_view name, Act act) {
  const auto lock = control->lock();
  const detail::Sound* sound = control->sounds.find(name);
  if (sound == nullptr) return;
  control->for_each_voice([&](Slot& slot) {
    if (slot.sound == sound || slot.file == sound) act(slot);
  });
}

}  // namespace

Voice Mixer::play(std::string_view sound, const PlayOptions& options) {
  const auto held = control_->lock();
  return Access::voice(control_, control_->play({.sound = &control_->sounds.intern(sound)}, options));
}

Voice Mixer::play(const Clip& clip, const PlayOptions& options) {
  const auto held = control_->lock();
  return Access::voice(control_, control_->play(clip, options));
}

Voice Mixer::play(const Stream& stream, const PlayOptions& options) {
  return launch(control_, {.stream = &stream}, options);
}

Voice Mixer::play(std::shared_ptr<CustomSource> source, const PlayOptions& options) {
  return launch(control_, {.custom = &source}, options);
}

Voice Mixer::play_music(std::string_view sound, const MusicOptions& options) {
  const auto held = control_->lock();
  return launch(control_, {.sound = &control_->sounds.intern(sound), .music = &options}, as_play(options));
}

Voice Mixer::play_music(const Clip& clip, const MusicOptions& options) {
  return launch(control_, {.clip = &clip, .music = &options}, as_play(options));
}

Voice Mixer::music() const {
  const auto held = control_->lock();
  control_->collect();
  const auto tracks = control_->voices.music();
  // A track that has been replaced is only fading, and does not come back when its successor ends.
  const bool current = !tracks.empty() && control_->state(*tracks.back()) != VoiceState::stopping;
  return current ? voice(tracks.back()->id) : Voice{};
}

void Mixer::stop_music(Over over) {
  const auto held = control_->lock();
  control_->for_each_voice([&](Slot& slot) {
    if (slot.music) control_->stop(slot, requested, control_->ramp(over));
  });
}

Voice Mixer::voice(VoiceId id) const noexcept {
  return id == 0 ? Voice{} : Access::voice(control_, id);
}

std::vector<VoiceInfo> Mixer::voices() const {
  const auto held = control_->lock();
  control_->collect();
  std::vector<const Slot*> slots(control_->voices.live().begin(), control_->voices.live().end());
  std::ranges::sort(slots, {}, &Slot::id);
  std::vector<VoiceInfo> all;
  all.reserve(slots.size());
  for (const Slot* slot : slots) all.push_back(control_->describe(*slot));
  return all;
}

std::vector<Voice> Mixer::voices_of(std::string_view sound) const {
  std::vector<Voice> found;
  for_sound(control_, sound, [&](const Slot& slot) {
    if (control_->state(slot) != VoiceState::ended) found.push_back(voice(slot.id));
  });
  std::ranges::sort(found, {}, &Voice::id);
  return found;
}

void Mixer::stop_sound(std::string_view sound, Over over) {
  for_sound(control_, sound, [&](const Slot& slot) { voice(slot.id).stop(over); });
}

void Mixer::pause_sound(std::string_view sound, Over over) {
  for_sound(control_, sound, [&](const Slot& slot) { voice(slot.id).pause(over); });
}

void Mixer::resume_sound(std::string_view sound, Over over) {
  for_sound(control_, sound, [&](const Slot& slot) { voice(slot.id).resume(over); });
}

void Mixer::set_sound_volume(std::string_view sound, float volume, Over over) {
  for_sound(control_, sound, [&](const Slot& slot) { voice(slot.id).set_volume(volume, over); });
}

void Mixer::stop_all(Over over) {
  Access::bus(control_, detail::master_bus).stop(over);
}

void Mixer::pause_all(Over over) {
  const auto held = control_->lock();
  control_->for_each_voice([&](const Slot& slot) { voice(slot.id).pause(over); });
}

void Mixer::resume_all(Over over) {
  const auto held = control_->lock();
  control_->buses.resume_all();
  control_->for_each_voice([&](const Slot& slot) { voice(slot.id).resume(over); });
}

void detail::stop_unloaded(Mixer& mixer, const Clip& clip) {
  const auto held = lock(mixer);
  Control& control = Access::control(mixer);
  control.for_each_voice([&](Slot& slot) {
    if (slot.source == Access::data(clip)) control.stop(slot, unloaded, default_ramp);
  });
}

void detail::stop_unloaded(Mixer& mixer, std::string_view sound) {
  Control& control = Access::control(mixer);
  for_sound(&control, sound, [&](Slot& slot) { control.stop(slot, unloaded, default_ramp); });
}

}  // namespace mixtide
