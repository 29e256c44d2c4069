// `POST edit`, which edits the engine's buses and gives the document what that changes.
#include <mixtide/scene_json.hpp>
#include "core/src/internal/bus_model.hpp"
#include "tools/panel/src/api.hpp"
#include "tools/panel/src/document/edits.hpp"
#include "tools/panel/src/document/mix_folder.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

// Takes the custom effects out of a request. Whatever else is amiss, parse_mix() names.
std::vector<CustomPlace> take_customs(Json& buses) {
  std::vector<CustomPlace> customs;
  for (std::size_t bus = 0; buses.is_array() && bus < buses.size(); ++bus) {
    if (!buses[bus].contains("effects") || !buses[bus]["effects"].is_array()) continue;
    for (std::size_t place = 0; Json& effect : buses[bus]["effects"]) {
      if (effect.contains("type") && effect["type"] == "custom") {
        customs.push_back({bus, place, Asked(effect).whole("id")});
        effect = {{"type", "gain"}, {"gainDb", 0}};
      }
      ++place;
    }
  }
  return customs;
}

std::vector<BusSettings> without_customs(PlainBuses plain) {
  for (auto custom = plain.customs.rbegin(); custom != plain.customs.rend(); ++custom) {
    std::vector<Effect>& chain = *plain.buses[custom->bus].effects;
    chain.erase(chain.begin() + static_cast<std::ptrdiff_t>(custom->effect));
  }
  return std::move(plain.buses);
}

// What edits of the engine's buses change there, as opposed to what they only repeat of the game's.
Change change_made_by(std::vector<BusSettings> edits, std::vector<BusSettings> live) {
  BusModel model(live);
  if (const auto problems = model.check(edits); !problems.empty())
    throw Refusal(Status::refused, problems[0].error.message());
  std::erase_if(edits, [](const BusSettings& edit) { return edit.remove; });
  model.merge(edits);
  for (BusSettings& bus : live) {
    for (const BusSettings& edit : edits) {
      // A value that is given is an edit, even if the game had set the same.
      if (edit.name != bus.name) continue;
      if (edit.parent) bus.parent.reset();
      if (edit.volume) bus.volume.reset();
      if (edit.muted) bus.muted.reset();
      if (edit.pitch) bus.pitch.reset();
    }
  }
  return difference(or_refuse(scene::entries_of({live})), or_refuse(scene::entries_of({model.settings()})));
}

}  // namespace

Json edit_buses(Link& link, const Asked& asked) {
  Json buses = asked.json.value("buses", Json());
  PlainBuses given{.customs = take_customs(buses)};
  const PlainBuses live = link.live_buses();
  link.editor.work([&](Document& document) {
    const Entries named = or_refuse(scene::entries_of({without_customs(live)}));
    const auto known = [&](const std::string& path) {
      return paths_in(named).contains(path) || paths_in(document.entries()).contains(path);
    };
    for_each_path(buses, [&](std::string& path) {
      path = admitted_path(document.disk().file().parent_path(), path, known);
    });
  });
  given.buses = or_refuse(parse_mix(json_text({{"buses", buses}})), Status::bad_request).buses;
  const Change change = change_made_by(without_customs(given), without_customs(live));
  const auto act = [&](Document& document) {
    Entries next = document.entries();
    for (const auto& [key, text] : change.after) adopt_buses(next, {key.name}, live.buses);
    next = changed(next, change);
    for (const EntryKey& key : change.keys()) {
      next[key] = entry_from(key, Json::parse(next.at(key))).at(key);
      adopt_buses(next, scene::buses_named(key, next[key]), live.buses);
    }
    for (const BusSettings& edit : given.buses) {
      if (edit.remove && next.contains({"buses", edit.name}))
        next = scene::without(next, {"buses", edit.name});
    }
    follow_targets(document.entries(), next);
    document.edit(std::move(next));
  };
  return {{"revision", link.editor.work(act, given)}};
}

}  // namespace mixtide::detail::panel
