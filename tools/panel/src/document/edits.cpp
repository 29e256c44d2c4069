#include "tools/panel/src/document/edits.hpp"

#include <algorithm>

#include "core/src/internal/bus_model.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

// False if what the target names has gone.
bool follow_target(Json& target, const Change& change) {
  const EntryKey owner = target.contains("bus") ? EntryKey{"buses", target["bus"]}
                                                : EntryKey{"sounds", target.value("sound", "")};
  const std::string* before = find_entry(change.before, owner);
  const std::string* after = find_entry(change.after, owner);
  if (before == nullptr || after == nullptr) return true;
  Json now = Json::parse(*after);
  if (target.contains("layer")) return now["layers"].contains(target["layer"].get<std::string>());
  const auto has = [&](const char* list, const char* key, const Json& name) {
    return std::ranges::any_of(now[list], [&](const Json& item) { return item.value(key, Json()) == name; });
  };
  if (target.contains("send")) return has("sends", "to", target["send"]);
  if (!target.contains("effect")) return true;
  if (target["effect"].is_string()) return has("effects", "id", target["effect"]);
  const std::vector<int> origins = scene::match_effects(*before, *after);
  const auto heir = std::ranges::find(origins, target["effect"].get<int>());
  target["effect"] = heir - origins.begin();
  return heir != origins.end();
}

}  // namespace

Entries entry_from(const EntryKey& key, Json value) {
  if (key.part == "buses" && value.is_object()) {
    value["name"] = key.name;
    value.erase("remove");
  }
  Mix mix = or_refuse(scene::mix_of({{key, json_text(value)}}), Status::bad_request);
  if (key.part == "buses") mix = scene::completed(std::move(mix));
  Entries all = or_refuse(scene::entries_of(mix));
  std::erase_if(all, [&](const auto& entry) { return entry.first != key; });
  return all;
}

void adopt_buses(Entries& entries, std::vector<std::string> wanted, const std::vector<BusSettings>& live) {
  while (!wanted.empty()) {
    const BusSettings* bus = scene::find_bus(live, wanted.back());
    wanted.pop_back();
    if (bus == nullptr || entries.contains({"buses", bus->name})) continue;
    entries.merge(entry_from({"buses", bus->name}, {{"parent", *bus->parent}}));
    wanted.push_back(*bus->parent);
  }
}

void follow_targets(const Entries& before, Entries& entries) {
  const Change change = difference(before, entries);
  for (const auto& [key, text] : before) {
    if ((key.part != "links" && key.part != "snapshots") || change.before.contains(key)) continue;
    const Json old = Json::parse(text);
    Json kept = Json::array();
    for (Json target : old) {
      if (follow_target(target, change)) kept.push_back(std::move(target));
    }
    if (kept == old) continue;
    entries.erase(key);
    entries.merge(entry_from(key, kept));
  }
}

void check_removable(const Entries& entries, const EntryKey& key) {
  if (key.name.empty() || !entries.contains(key))
    throw Refusal(Status::not_found, "the mix has no " + place_of(key));
  if (key.part == "buses" && scene::find_bus(default_buses(), key.name) != nullptr)
    throw Refusal(Status::refused, "the five default buses cannot be renamed or removed");
}

}  // namespace mixtide::detail::panel
