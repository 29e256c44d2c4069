#include "io/src/internal/mix_files.hpp"

#include <algorithm>

#include "core/src/internal/bus_model.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"
#include "io/src/engine/engine_services.hpp"
#include "io/src/scene/read_scene.hpp"
#include "io/src/watch/mix_difference.hpp"

namespace mixtide::detail {
namespace {

using scene::apply_to;

// Makes a file's edit of a bus leave alone the effects, duck rules and sends that the file never had.
Result<> keep_other_entries(BusSettings& edit, const Mix& old_file, const BusSettings& present) {
  if (!edit.effects && !edit.duck && !edit.sends) return {};
  const BusSettings* listed = scene::find_bus(old_file.buses, edit.name);
  const Mix before = scene::completed({{listed != nullptr ? *listed : BusSettings{edit.name}}});
  Mix after = before;
  apply_to(after, {{edit}});
  const auto merged = scene::carry_over(before, after, scene::completed({{present}}));
  if (!merged) return merged.error();
  const BusSettings& bus = *scene::find_bus(merged->buses, edit.name);
  if (edit.duck) edit.duck = bus.duck;
  if (edit.sends) edit.sends = bus.sends;
  if (!edit.effects) return {};
  edit.effects = bus.effects;
  for (std::size_t place = 0; const Effect& effect : *present.effects) {
    if (lives_in_code(effect))
      edit.effects->insert(edit.effects->begin() + std::min(place, edit.effects->size()), effect);
    ++place;
  }
  return {};
}

// A file's edits, fitted to the buses that there are.
Result<Mix> fitted(Mix edits, const Mix& old_file, const Mix& new_file,
                   const std::vector<BusSettings>& buses) {
  std::erase_if(edits.buses, [&](const BusSettings& edit) {
    return scene::find_bus(buses, edit.name) == nullptr &&
           scene::find_bus(new_file.buses, edit.name) == nullptr;
  });
  for (BusSettings& edit : edits.buses) {
    if (const BusSettings* present = scene::find_bus(buses, edit.name); present == nullptr) {
      edit = *scene::find_bus(new_file.buses, edit.name);
    } else if (auto kept = keep_other_entries(edit, old_file, *present); !kept) {
      return kept.error();
    }
  }
  return edits;
}

void remove_from(Mixer& mixer, const Mix& gone) {
  for (const ParameterLink& link : gone.links) mixer.unlink(link.parameter, link.target);
  for (const auto& [name, values] : gone.snapshots) mixer.undefine_snapshot(name);
  for (const auto& [name, parameter] : gone.parameters) mixer.undefine_parameter(name);
  for (const auto& [name, sound] : gone.sounds) mixer.undefine_sound(name);
}

void remove_from(Mix& mix, const Mix& gone) {
  std::erase_if(mix.links, [&](const ParameterLink& link) {
    return gone.parameters.contains(link.parameter) ||
           std::ranges::count(gone.links, link_key(link), link_key) > 0;
  });
  std::erase_if(mix.snapshots, [&](const auto& each) { return gone.snapshots.contains(each.first); });
  std::erase_if(mix.parameters, [&](const auto& each) { return gone.parameters.contains(each.first); });
  std::erase_if(mix.sounds, [&](const auto& each) { return gone.sounds.contains(each.first); });
  drop_targets(mix, [&](const MixTarget& target) { return gone.sounds.contains(target.sound); });
}

}  // namespace

MixFiles& MixFiles::of(Engine& engine) noexcept {
  return EngineServices::of(engine).mix_files;
}

std::filesystem::path MixFiles::locate(const std::filesystem::path& file) const {
  return scene::full_path(root_ / file);
}

const Mix* MixFiles::held(const std::filesystem::path& file) const {
  const auto found = loaded_.find(file);
  return found == loaded_.end() ? nullptr : &found->second;
}

Result<> MixFiles::load(Mixer& mixer, const std::filesystem::path& file, const Mix& mix, Over over) {
  std::vector<std::string> made;
  for (const BusSettings& bus : mix.buses) {
    if (!mixer.bus(bus.name)) made.push_back(bus.name);
  }
  if (auto applied = mixer.apply(mix, over); !applied) return applied;
  from_files_.insert(made.begin(), made.end());
  apply_to(unchanged_, mix);
  copies_.erase(file);
  loaded_[current_ = file] = mix;
  return {};
}

bool MixFiles::may_remove(const std::string& bus) const {
  return from_files_.contains(bus) && std::ranges::none_of(loaded_, [&](const auto& file) {
           return file.first != current_ && scene::find_bus(file.second.buses, bus) != nullptr;
         });
}

Result<bool> MixFiles::reload(Mixer& mixer, const Mix& mix) {
  return change(mixer, loaded_.at(current_), mix, true);
}

Result<> MixFiles::audition(Mixer& mixer, Mix before, const Mix& after) {
  const auto changed = change(mixer, before, after, false);
  return changed ? Result<>{} : changed.error();
}

Result<bool> MixFiles::change(Mixer& mixer, Mix& old, const Mix& mix, bool in_file) {
  MixDifference difference = mix_difference(old, mix);
  for (BusSettings& edit : difference.edits.buses) {
    if (scene::find_bus(mix.buses, edit.name) != nullptr) continue;
    // A bus that stays, stays under the same sliders.
    if (scene::find_bus(default_buses(), edit.name) == nullptr) edit.parent.reset();
    if (may_remove(edit.name)) edit = {.name = edit.name, .remove = true};
  }
  std::vector<BusSettings> buses;
  for (const Bus& bus : mixer.buses()) buses.push_back(bus.settings());
  const auto heard = fitted(difference.edits, old, mix, buses);
  const auto noted = in_file ? fitted(difference.edits, old, mix, unchanged_.buses) : Mix{};
  if (!heard || !noted) return heard ? noted.error() : heard.error();
  if (auto applied = mixer.apply(*heard); !applied) return applied.error();
  for (const BusSettings& edit : heard->buses) {
    if (edit.remove) from_files_.erase(edit.name);
    if (scene::find_bus(buses, edit.name) == nullptr) from_files_.insert(edit.name);
  }
  if (in_file) apply_to(unchanged_, *noted);
  remove_from(mixer, difference.removed);
  if (in_file) remove_from(unchanged_, difference.removed);
  old = mix;
  return !difference.empty();
}

Result<scene::MixChange> MixFiles::change_to_save(const std::filesystem::path& file, const Mix& mix) const {
  if (const Mix* loaded = held(file)) {
    Mix before = scene::completed(*loaded);
    auto after = scene::carry_over(unchanged_, mix, before);
    if (!after) return after.error();
    return scene::MixChange{file, std::move(before), *std::move(after)};
  }
  const auto copy = copies_.find(file);
  return scene::MixChange{file, copy != copies_.end() ? std::optional(copy->second) : std::nullopt, mix,
                          scene::MixChange::IfAbsent::write_all};
}

Result<> MixFiles::saved(const scene::MixChange& change) {
  if (held(change.file) == nullptr) {
    copies_[change.file] = change.after;
    return {};
  }
  ++saves_;
  for (Mix* mix : {&loaded_[change.file], &unchanged_}) {
    auto carried = scene::carry_over(*change.before, change.after, scene::completed(*mix));
    if (!carried) return carried.error();
    *mix = *std::move(carried);
  }
  return {};
}

}  // namespace mixtide::detail
