// The Mixer's verbs that start voices or act on many.
#include <algorithm>

#include "core/src/control/control.hpp"
#include "core/src/internal/sound_rules.hpp"
#include "core/src/sources/clip_data.hpp"

namespace mixtide {
namespace {

using detail::Command;
using detail::Control;
using detail::Op;
using detail::Slot;

Voice launch(Control* control, const detail::PlayRequest& request, const PlayOptions& options) {
  const auto lock = control->enter();
  return control->handle<Voice>(control->play(request, options));
}

/// For the voices played under a name, or picked as that file.
void call_sound(Control* control, std::string_view name, const Command& command) {
  const auto lock = control->enter();
  // A dated call may come before the name's first play.
  const detail::SoundRef sound =
      control->timeline.books() ? control->sounds.intern(name) : detail::SoundRef(control->sounds.find(name));
  if (sound.get() != nullptr) control->call(command, {.sound = sound.get()});
}

Command pause_command(const Control* control, bool paused, Over over) {
  return Command{.op = Op::pause, .ramp = control->ramp(over)}.with(paused);
}

/// The sound is unloaded at once, so even a dated unload is for the voices that there are now.
void stop_voices_of(Control& control, const void* key) {
  control.as_one([&] {
    control.voices.for_each_of(key, [&](const Slot& slot) {
      control.call(detail::addressed(control.stop_command({}, Reason::unloaded), slot.id));
    });
  });
}

}  // namespace

Voice Mixer::play(std::string_view sound, const PlayOptions& options) {
  const auto held = control_->enter();
  return control_->handle<Voice>(control_->play({.sound = control_->sounds.intern(sound).get()}, options));
}

Voice Mixer::play(const Clip& clip, const PlayOptions& options) {
  const auto held = control_->enter();
  return control_->handle<Voice>(control_->play(clip, options));
}

Voice Mixer::play(const Stream& stream, const PlayOptions& options) {
  return launch(control_, {.stream = &stream}, options);
}

Voice Mixer::play(std::shared_ptr<CustomSource> source, const PlayOptions& options) {
  return launch(control_, {.custom = &source}, options);
}

Voice Mixer::play_music(std::string_view sound, const MusicOptions& options) {
  const auto held = control_->lock();
  return launch(control_, {.sound = control_->sounds.intern(sound).get(), .music = true}, options);
}

Voice Mixer::play_music(const Clip& clip, const MusicOptions& options) {
  return launch(control_, {.clip = &clip, .music = true}, options);
}

Voice detail::replay(Mixer& mixer, std::string_view sound, const PlayOptions& options, bool music,
                     const action::Recorded& recorded) {
  Control& control = Access::control(mixer);
  const auto held = control.lock();
  if (recorded.parts && !check_definition("parts", *recorded.parts)) return mixer.play(Clip());
  const SoundRef as = control.sounds.intern(recorded.as.empty() ? sound : recorded.as);
  const SoundRef file = recorded.parts ? as : control.sounds.intern(sound);
  return launch(&control, {.sound = as.get(), .music = music, .recorded = &recorded, .file = file.get()},
                options);
}

Voice Mixer::music() const {
  const auto held = control_->enter();
  control_->collect();
  const Slot* current = nullptr;
  // A track that has been replaced is only fading, and does not come back when its successor ends.
  for (const detail::PoolVoice* track : control_->voices.pool.music()) {
    const auto* slot = static_cast<const Slot*>(track);
    if (control_->state(*slot) != VoiceState::stopping) current = slot;
  }
  // A dated call is for the track that there will be by then.
  const auto order = [&](const Slot* slot) {
    return std::tuple(slot->booked, control_->spec(*slot).called, slot->id);
  };
  for (const Slot* slot :
       control_->voices.live().first(control_->timeline.books() ? control_->voices.live().size() : 0)) {
    if (!slot->booked || !slot->music || slot->stopped ||
        control_->spec(*slot).called > control_->timeline.frame())
      continue;
    if (current == nullptr || order(slot) > order(current)) current = slot;
  }
  return current != nullptr ? voice(current->id) : Voice{};
}

void Mixer::stop_music(Over over) {
  const auto held = control_->enter();
  control_->call(control_->stop_command(over), {.music = true});
}

Voice Mixer::voice(VoiceId id) const noexcept {
  return id == 0 ? Voice{} : control_->handle<Voice>(id);
}

std::vector<VoiceInfo> Mixer::voices() const {
  const auto held = control_->enter();
  control_->collect();
  std::vector<const Slot*> slots(control_->voices.live().begin(), control_->voices.live().end());
  std::ranges::sort(slots, {}, &Slot::id);
  std::vector<VoiceInfo> all;
  all.reserve(slots.size());
  for (const Slot* slot : slots) all.push_back(control_->describe(*slot));
  return all;
}

std::vector<VoiceInfo> detail::some_voices(Mixer& mixer, std::size_t first, std::size_t count) {
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  control.collect();
  const auto& live = control.voices.live();
  std::vector<VoiceInfo> some;
  some.reserve(std::min(count, live.size()));
  for (std::size_t i = first; i < live.size() && some.size() < count; ++i)
    some.push_back(control.describe(*live[i]));
  return some;
}

std::vector<Voice> Mixer::voices_of(std::string_view sound) const {
  const auto held = control_->enter();
  std::vector<Voice> found;
  control_->voices.for_each_of(control_->sounds.find(sound), [&](const Slot& slot) {
    if (control_->state(slot) != VoiceState::ended) found.push_back(voice(slot.id));
  });
  std::ranges::sort(found, {}, &Voice::id);
  return found;
}

void Mixer::stop_sound(std::string_view sound, Over over) {
  call_sound(control_, sound, control_->stop_command(over));
}

void Mixer::pause_sound(std::string_view sound, Over over) {
  call_sound(control_, sound, pause_command(control_, true, over));
}

void Mixer::resume_sound(std::string_view sound, Over over) {
  call_sound(control_, sound, pause_command(control_, false, over));
}

void Mixer::set_sound_volume(std::string_view sound, float volume, Over over) {
  constexpr int index = detail::voice_param("volume");
  const Command command{.op = detail::set_op(index), .ramp = control_->ramp(over)};
  if (detail::valid(volume, over))
    call_sound(control_, sound, command.with(clamped(std::get<index>(detail::voice_params), volume)));
}

void Mixer::stop_all(Over over) {
  control_->handle<Bus>(detail::master_bus).stop(over);
}

void Mixer::pause_all(Over over) {
  const auto held = control_->enter();
  control_->call(pause_command(control_, true, over), {.bus = detail::master_bus});
}

void Mixer::resume_all(Over over) {
  const auto held = control_->enter();
  control_->as_one([&] {
    control_->call(Command{.op = Op::bus_pause, .ramp = control_->ramp(over)}.with(false));
    control_->call(pause_command(control_, false, over), {.bus = detail::master_bus});
  });
}

const void* detail::identity(const Clip& clip) noexcept {
  return clip ? Access::data(clip)->origin : nullptr;
}

void detail::stop_unloaded(Mixer& mixer, const Clip& clip) {
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  stop_voices_of(control, identity(clip));
}

void detail::stop_unloaded(Mixer& mixer, std::string_view sound) {
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  stop_voices_of(control, control.sounds.find(sound));
}

void detail::stop_arranged(Mixer& mixer, std::string_view file) {
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  control.sounds.for_each_arranged(file, [&](const Sound& sound) { stop_voices_of(control, &sound); });
}

}  // namespace mixtide
