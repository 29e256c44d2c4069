#include "io/src/watch/mix_difference.hpp"

#include <algorithm>

#include <mixtide/scene_json.hpp>
#include "core/src/internal/bus_model.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/settings.hpp"

namespace mixtide::detail {
namespace {

BusSettings listed(const std::vector<BusSettings>& buses, const std::string& name) {
  const auto found = std::ranges::find(buses, name, &BusSettings::name);
  return found == buses.end() ? BusSettings{name} : *found;
}

BusSettings bus_difference(const BusSettings& before, const BusSettings& after) {
  const std::vector<BusSettings> bare{{after.name}};
  const BusSettings usual = BusModel(bare).find(after.name)->settings;
  BusSettings edit{after.name};
  for_each_row(bus_keys, [&](const auto& key) {
    if (key.field(before) != key.field(after))
      key.field(edit) = key.field(after) ? key.field(after) : key.field(usual);
  });
  return edit;
}

// Definitions hold a callback and so have no ==, but whatever came from a file can be written back exactly.
bool same(const SoundDefinition& a, const SoundDefinition& b) {
  const auto first = to_json(Mix{.sounds = {{"sound", a}}});
  const auto second = to_json(Mix{.sounds = {{"sound", b}}});
  return first && second && *first == *second;
}

}  // namespace

MixDifference mix_difference(const Mix& before, const Mix& after) {
  MixDifference difference;
  for (const BusSettings& bus : after.buses) {
    BusSettings edit = bus_difference(listed(before.buses, bus.name), bus);
    const bool is_new = std::ranges::count(before.buses, bus.name, &BusSettings::name) == 0;
    if (is_new || edit != BusSettings{bus.name}) difference.edits.buses.push_back(std::move(edit));
  }
  for (const BusSettings& bus : before.buses) {
    if (std::ranges::count(after.buses, bus.name, &BusSettings::name) > 0) continue;
    difference.edits.buses.push_back(bus_difference(bus, {bus.name}));
  }
  for (const auto& [name, sound] : after.sounds) {
    const auto old = before.sounds.find(name);
    if (old == before.sounds.end() || !same(old->second, sound)) difference.edits.sounds.emplace(name, sound);
  }
  for (const auto& [name, sound] : before.sounds) {
    if (!after.sounds.contains(name)) difference.removed.push_back(name);
  }
  return difference;
}

std::vector<std::string> changed_settings(const SceneSettings& before, const SceneSettings& after) {
  std::vector<std::string> keys;
  for_each_row(engine_settings, [&](const auto& setting) {
    if (setting.field(before) != setting.field(after)) keys.emplace_back(setting.key);
  });
  return keys;
}

}  // namespace mixtide::detail
