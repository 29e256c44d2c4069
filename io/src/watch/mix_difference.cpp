#include "io/src/watch/mix_difference.hpp"

#include "core/src/internal/bus_model.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/settings.hpp"
#include "io/src/scene/mix_merge.hpp"

namespace mixtide::detail {
namespace {

BusSettings bus_difference(const BusSettings& before, const BusSettings& after) {
  const BusSettings usual = scene::usual_bus(after.name);
  const BusSettings was = clamped_edit(before);
  BusSettings edit = clamped_edit(after);
  for_each_row(bus_keys, [&](const auto& key) {
    if (key.field(was) && !key.field(edit)) key.field(edit) = key.field(usual);
    if (key.field(was) == key.field(edit)) key.field(edit).reset();
  });
  return edit;
}

}  // namespace

MixDifference mix_difference(const Mix& before, const Mix& after) {
  MixDifference difference;
  for (const BusSettings& bus : after.buses) {
    const BusSettings* old = scene::find_bus(before.buses, bus.name);
    BusSettings edit = old != nullptr ? bus_difference(*old, bus) : bus;
    if (old == nullptr || edit != BusSettings{bus.name}) difference.edits.buses.push_back(std::move(edit));
  }
  for (const BusSettings& bus : before.buses) {
    if (scene::find_bus(after.buses, bus.name) != nullptr) continue;
    difference.edits.buses.push_back(bus_difference(bus, {bus.name}));
  }
  for (const auto& [name, sound] : after.sounds) {
    const auto old = before.sounds.find(name);
    if (old == before.sounds.end() || !scene::same(old->second, sound))
      difference.edits.sounds.emplace(name, sound);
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
  if (before.space != after.space) keys.emplace_back("space");
  return keys;
}

}  // namespace mixtide::detail
