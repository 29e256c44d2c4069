#include "core/src/control/voices/sound_table.hpp"

#include <fmt/core.h>

#include "core/src/params/bus_params.hpp"
#include "core/src/params/voice_params.hpp"

namespace mixtide::detail {

SoundRef SoundTable::intern(std::string_view name) {
  auto found = sounds_.find(name);
  if (found == sounds_.end()) {
    tidy();
    found = sounds_.try_emplace(std::string(name)).first;
    Sound& sound = found->second;
    sound.name = found->first;
    sound.hash = NameHash()(name);
    sound.table = this;
  }
  return SoundRef(&found->second);
}

const Sound* SoundTable::find_by_hash(std::size_t hash) const {
  const auto found = sounds_.find(Hashed{hash});
  return found == sounds_.end() ? nullptr : &found->second;
}

void SoundTable::release(const SharedSound& held) noexcept {
  auto& sound = const_cast<Sound&>(*Sound::of(&held));
  if (--sound.holds > 0 || std::exchange(sound.idle, true)) return;
  Sound* oldest = std::exchange(idle_[idled_++ % idle_.size()], &sound);
  if (oldest == nullptr) return;
  oldest->idle = false;
  if (oldest->holds == 0) sounds_.erase(sounds_.find(oldest->name));
}

void SoundTable::tidy() {
  shrink_if_sparse(sounds_);
}

const Sound* SoundTable::find(std::string_view name) const {
  const auto found = sounds_.find(name);
  return found == sounds_.end() ? nullptr : &found->second;
}

Result<> SoundTable::check(std::string_view name, const SoundDefinition& definition) {
  const auto refuse = [&](std::string_view cause) {
    return Error(ErrorCode::invalid_argument, fmt::format("sound '{}': {}", name, cause));
  };
  if (name.empty()) return refuse("a sound needs a name");
  if (definition.files.empty()) return refuse("it has no files");
  if (definition.max_instances < 0) return refuse("maxInstances is negative");
  if (definition.defaults.sends.size() > limits::sends_per_voice)
    return refuse("a voice has a limit of 4 sends");
  const Range volume = definition.volume.value_or(Range{});
  const Range pitch = definition.pitch.value_or(Range{});
  if (!valid(volume.low, volume.high, pitch.low, pitch.high, definition.cooldown) ||
      !all_valid(play_params, definition.defaults) || !valid_sends(definition.defaults.sends)) {
    return refuse("a value is NaN or infinite");
  }
  if (volume.low > volume.high || pitch.low > pitch.high) return refuse("a range has its low above its high");
  return {};
}

const Sound& SoundTable::define(std::string_view name, SoundDefinition definition) {
  const SoundRef sound = intern(name);
  if (!sound->definition || sound->definition->files != definition.files) sound->last_pick = SIZE_MAX;
  undefine(name);
  for (const std::string& file : definition.files) {
    const SoundRef held = intern(file);
    ++sound->files.emplace_back(held.get())->holds;
  }
  definition.defaults.cross_fade.reset();
  definition.defaults.start.reset();
  definition.defaults.on_end = nullptr;
  sound->definition = std::make_unique<SoundDefinition>(std::move(definition));
  ++sound->holds;
  return *sound.get();
}

void SoundTable::undefine(std::string_view name) {
  const auto found = sounds_.find(name);
  if (found == sounds_.end() || !found->second.definition) return;
  Sound& sound = found->second;
  sound.definition.reset();
  for (const Sound* file : std::exchange(sound.files, {})) release(*file);
  release(sound);
  tidy();
}

std::map<std::string, SoundDefinition> SoundTable::definitions() const {
  std::map<std::string, SoundDefinition> all;
  for (const auto& [name, sound] : sounds_) {
    if (sound.definition) all.emplace(name, *sound.definition);
  }
  return all;
}

void SoundTable::rehome(std::string_view bus, std::string_view heir) {
  for (auto& [name, sound] : sounds_) {
    if (bus.empty() || !sound.definition) continue;
    PlayOptions& defaults = sound.definition->defaults;
    if (defaults.bus.view() == bus) defaults.bus = heir;
    defaults.sends = without_bus(defaults.sends, bus);
  }
}

std::uint64_t SoundTable::draw() noexcept {
  if (position_ == generated_) drawn_[generated_++ % drawn_.size()] = random_();
  return drawn_[position_++ % drawn_.size()];
}

void SoundTable::after_picks(Picks& picks) noexcept {
  picks.end_draw = position_;
  unsettled_ |= picks.end_draw != picks.first_draw;
}

void SoundTable::undo(const Picks& picks) noexcept {
  if (position_ != picks.end_draw || generated_ - picks.first_draw > drawn_.size()) return;
  position_ = picks.first_draw;
  picks.sound->last_pick = picks.last_pick;
  picks.sound->last_expected = picks.last_expected;
}

Sound& SoundTable::pick_file(Sound& sound) {
  const std::size_t count = sound.files.size();
  if (count == 1) return *sound.files.front();
  const bool first = sound.last_pick >= count;
  sound.last_pick = first ? draw() % count : (sound.last_pick + 1 + draw() % (count - 1)) % count;
  return *sound.files[sound.last_pick];
}

float SoundTable::pick(Range range) {
  if (range.low == range.high) return range.low;
  const double unit = static_cast<double>(draw() >> 11U) * 0x1p-53;
  return static_cast<float>(range.low + unit * (double{range.high} - range.low));
}

}  // namespace mixtide::detail
