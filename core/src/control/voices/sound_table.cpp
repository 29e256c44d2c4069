#include "core/src/control/voices/sound_table.hpp"

#include "core/src/link/source.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/voice_params.hpp"

#include "core/src/internal/sound_rules.hpp"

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

const Sound& SoundTable::define(std::string_view name, SoundDefinition definition) {
  const SoundRef sound = intern(name);
  if (!sound->definition || sound->definition->files != definition.files) sound->picker = {};
  undefine(name);
  for (const std::string& file : definition.files) {
    const SoundRef held = intern(file);
    ++sound->files.emplace_back(held.get())->holds;
  }
  definition.defaults.cross_fade.reset();
  definition.defaults.follow.reset();
  definition.defaults.layers.reset();
  definition.defaults.parameters.reset();
  definition.defaults.start.reset();
  definition.defaults.on_end = nullptr;
  const std::optional<Markers>& markers = definition.defaults.markers;
  sound->markers = markers ? std::make_shared<const Markers>(in_order(*markers)) : nullptr;
  sound->definition = std::make_unique<SoundDefinition>(std::move(definition));
  ++sound->holds;
  if (is_arranged(*sound->definition))
    for_each_file(*sound->definition, [&](std::string_view file) { parts_.emplace(file, sound.get()); });
  return *sound.get();
}

void SoundTable::undefine(std::string_view name) {
  const auto found = sounds_.find(name);
  if (found == sounds_.end() || !found->second.definition) return;
  Sound& sound = found->second;
  for_each_file(*sound.definition, [&](std::string_view file) { parts_.erase({file, &sound}); });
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

std::vector<std::string> SoundTable::defined_names() const {
  std::vector<std::string> names;
  names.reserve(sounds_.size());
  for (const auto& [name, sound] : sounds_) {
    if (sound.definition) names.push_back(name);
  }
  return names;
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
  picks.sound->picker = picks.picker;
  picks.sound->last_expected = picks.last_expected;
}

Sound& SoundTable::pick_file(Sound& sound) {
  const std::size_t count = sound.files.size();
  if (count == 1) return *sound.files.front();
  // Every order draws a number, by which undo() knows whether another pick has followed.
  const std::uint64_t number = draw();
  Picker& picker = sound.picker;
  const bool first = picker.last >= count;
  if (sound.definition->order == PickOrder::random)
    return *sound.files[picker.last =
                            first ? number % count : (picker.last + 1 + number % (count - 1)) % count];
  if (first) picker.seed = number;
  return *sound.files[picker.next(sound.definition->order, count)];
}

std::uint64_t SoundTable::pick_playlist(Sound& sound) {
  const PickOrder order = sound.definition->order;
  const std::size_t count = sound.files.size();
  // Small enough for any reader of JSON.
  for (std::uint64_t seed = draw() >> 32U;; ++seed) {
    const std::size_t first =
        Picker{seed, order == PickOrder::sequence ? sound.picker.last : SIZE_MAX}.next(order, count);
    if (first == sound.picker.last && count > 1) continue;
    sound.picker.last = first;
    return seed;
  }
}

float SoundTable::pick(Range range) {
  if (range.low == range.high) return range.low;
  const double unit = static_cast<double>(draw() >> 11U) * 0x1p-53;
  return static_cast<float>(range.low + unit * (double{range.high} - range.low));
}

}  // namespace mixtide::detail
