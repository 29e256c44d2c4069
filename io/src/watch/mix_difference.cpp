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
  const auto compare = [&](auto part, auto same) {
    for (const auto& entry : after.*part) {
      const auto old = (before.*part).find(entry.first);
      if (old == (before.*part).end() || !same(old->second, entry.second))
        (difference.edits.*part).insert(entry);
    }
    for (const auto& entry : before.*part) {
      if (!(after.*part).contains(entry.first)) (difference.removed.*part).insert(entry);
    }
  };
  compare(&Mix::sounds, [](const auto& a, const auto& b) { return scene::same(a, b); });
  compare(&Mix::parameters, std::equal_to());
  compare(&Mix::snapshots, std::equal_to());
  std::map<decltype(link_key({})), std::array<std::vector<ParameterLink>, 2>> links;
  for (const ParameterLink& link : before.links) links[link_key(link)][0].push_back(link);
  for (const ParameterLink& link : after.links) links[link_key(link)][1].push_back(link);
  std::ranges::copy_if(
      after.links, std::back_inserter(difference.edits.links),
      [&](const ParameterLink& link) { return links[link_key(link)][0] != links[link_key(link)][1]; });
  std::ranges::copy_if(before.links, std::back_inserter(difference.removed.links),
                       [&](const ParameterLink& link) { return links[link_key(link)][1].empty(); });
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
