// Listing and auditioning the mix's sounds.
#include <fmt/core.h>

#include <algorithm>

#include "io/src/internal/paths.hpp"
#include "tools/panel/src/editor.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {

std::map<std::string, SoundDefinition> Editor::sounds() const {
  auto all = engine_->mix().sounds;
  all.insert(options_.more_sounds.begin(), options_.more_sounds.end());
  // The list goes to another thread, where the game's callbacks must not be destroyed.
  for (auto& [name, sound] : all) sound.defaults.on_end = {};
  return all;
}

SoundDefinition Editor::definition(const SoundFile& which) const {
  auto sound = engine_->sound_definition(which.sound);
  if (!sound && options_.more_sounds.contains(which.sound)) sound = options_.more_sounds.at(which.sound);
  if (!sound) throw Refusal(Status::not_found, fmt::format("the mix has no sound '{}'", which.sound));
  if (which.file >= sound->files.size()) {
    throw Refusal(Status::not_found, fmt::format("sound '{}' has no file {}", which.sound, which.file));
  }
  sound->defaults.start.reset();
  sound->defaults.on_end = {};
  return *std::move(sound);
}

SampleSource Editor::samples(const SoundFile& which) {
  const std::string name = definition(which).files[which.file];
  if (Clip clip = engine_->find_clip(name); clip && !clip.compressed()) return {.clip = std::move(clip)};
  // Reading from disk spares the game's cache and loader, but only the engine knows its root and archives.
  if (path_of(name).is_absolute()) return {.path = path_of(name)};
  return {.clip = engine_->preload(name).clips().at(0)};
}

void Editor::play(const std::string& sound) {
  if (!engine_->sound_definition(sound)) return play({sound, 0}, Seconds{0});
  forget_ended_auditions();
  auditions_.push_back({.sound = sound, .voice = engine_->play(sound)});
}

void Editor::play(const SoundFile& which, Seconds offset) {
  SoundDefinition sound = definition(which);
  forget_ended_auditions();
  for (const Audition& audition : auditions_) {
    if (audition.sound == which.sound && audition.file == which.file && audition.voice.seek(offset)) return;
  }
  if (sound.volume) sound.defaults.volume = (sound.volume->low + sound.volume->high) / 2;
  if (sound.pitch) sound.defaults.pitch = (sound.pitch->low + sound.pitch->high) / 2;
  sound.defaults.offset = offset;
  auditions_.push_back({which.sound, which.file, engine_->play(sound.files[which.file], sound.defaults)});
}

void Editor::stop(const std::string& sound) {
  for (const Audition& audition : auditions_) {
    if (audition.sound == sound) audition.voice.stop();
  }
}

void Editor::forget_ended_auditions() {
  std::erase_if(auditions_, [](const Audition& audition) {
    const VoiceState state = audition.voice.state();
    return state == VoiceState::ended || state == VoiceState::stopping;
  });
}

}  // namespace mixtide::detail::panel
