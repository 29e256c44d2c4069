#include "tools/panel/src/live/auditions.hpp"

#include <algorithm>

namespace mixtide::detail::panel {

void Auditions::play(const std::string& name, const SoundDefinition& sound) {
  list();
  Audition& audition =
      all_.emplace_back(Audition{.sound = name, .picked = true, .voice = engine_->play(name)});
  for (std::size_t file = 0; sound.layers.empty() && file < sound.files.size(); ++file) {
    if (std::ranges::count(engine_->voices_of(sound.files[file]), audition.voice) == 0) continue;
    audition.file = file;
    audition.path = sound.files[file];
  }
}

void Auditions::play(const std::string& name, SoundDefinition sound, std::size_t file, Seconds offset) {
  const std::string path = sound.layers.empty() ? sound.files[file] : "";
  // The definition's own voice may have more in it than that file.
  const bool whole = sound.intro.empty() && !sound.playlist;
  bool sought = false;
  for (const Audition& audition : list()) {
    if (audition.sound != name) continue;
    if (!sought && audition.path == path && (whole || !audition.picked) && audition.voice.seek(offset)) {
      sought = true;
    } else {
      audition.voice.stop();
    }
  }
  if (sought) return;
  if (path.empty()) return all_.push_back({.sound = name, .voice = engine_->play(name, {.offset = offset})});
  if (sound.volume) sound.defaults.volume = (sound.volume->low + sound.volume->high) / 2;
  if (sound.pitch) sound.defaults.pitch = (sound.pitch->low + sound.pitch->high) / 2;
  sound.defaults.offset = offset;
  all_.push_back({name, file, false, path, engine_->play(path, sound.defaults)});
}

void Auditions::stop(const std::string& name) {
  for (const Audition& audition : all_) {
    if (name.empty() || audition.sound == name) audition.voice.stop();
  }
}

const std::vector<Audition>& Auditions::list() {
  std::erase_if(all_, [](const Audition& audition) {
    const VoiceState state = audition.voice.state();
    return state == VoiceState::ended || state == VoiceState::stopping;
  });
  for (Audition& audition : all_) audition.position = audition.voice.position();
  return all_;
}

}  // namespace mixtide::detail::panel
