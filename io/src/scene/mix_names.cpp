#include "io/src/scene/mix_names.hpp"

#include <algorithm>
#include <set>

#include "io/src/scene/json_text.hpp"

namespace mixtide::detail::scene {
namespace {

std::string_view text_at(const Json& object, std::string_view key) {
  const Json* member = object.find(key);
  return member != nullptr ? std::string_view(member->text) : std::string_view();
}

// The part that holds what an object's member names; empty if it names nothing.
std::string part_named(const Json& object, const Json& member) {
  const std::string& key = member.key;
  if (member.kind != Json::Kind::string) return {};
  if (key == "parent" || key == "trigger" || (key == "to" && object.find("do") == nullptr) || key == "bus" ||
      key == "send")
    return "buses";
  if (key == "sound" || key == "parameter") return key + "s";
  if (key == "as") return "sounds";
  if (key != "name") return {};
  const std::string verb(text_at(object, "do"));
  return verb == "parameter" || verb == "snapshot" ? verb + "s" : "buses";
}

// The keys of these are the user's own words.
bool has_free_keys(const Json& member) {
  return member.key == "layers" || member.key == "markers" || member.key == "parameters";
}

void give_new_name(const std::string& part, std::string& name, const Renames& renames) {
  if (const auto found = renames.find({part, name}); found != renames.end()) name = found->second;
}

// Calls `act(part, name)` for each name that a value uses.
void for_each_name(Json& value, const auto& act) {
  for (Json& item : value.items) {
    if (item.key == "parameters") {
      for (Json& own : item.items) act(item.key, own.key);
    }
    if (const std::string part = part_named(value, item); !part.empty()) act(part, item.text);
    if (!has_free_keys(item)) for_each_name(item, act);
  }
}

void rename_within(Json& value, const Renames& renames) {
  for_each_name(value,
                [&](const std::string& part, std::string& name) { give_new_name(part, name, renames); });
}

bool starts_a_voice(const Json& event) {
  return text_at(event, "do") == "play" || text_at(event, "do") == "music";
}

struct Pruner {
  EntryKey gone;
  std::string heir;

  // True if the value cannot stay. `is_sound` tells a definition.
  bool prune(Json& value, bool is_sound = false) const {
    const bool routed = is_sound || starts_a_voice(value) || text_at(value, "do") == "set";
    for (Json& item : value.items) {
      if (item.text != gone.name || part_named(value, item) != gone.part) continue;
      if (item.key != "parent" && !(item.key == "bus" && routed)) return true;
      item.text = heir;
    }
    std::vector<Json> kept;
    for (Json& item : value.items) {
      if (item.key == "parameters" && gone.part == item.key)
        std::erase_if(item.items, [&](const Json& own) { return own.key == gone.name; });
      if (has_free_keys(item) || !prune(item)) kept.push_back(std::move(item));
    }
    value.items = std::move(kept);
    const Json* edits = value.find("buses");
    return edits != nullptr && edits->items.empty();
  }
};

// Drops what acts on, waits for or expects something of an id that no play has.
void drop_unplayed_ids(Entries& entries) {
  std::set<std::string, std::less<>> ids{""};
  for (const char* part : timeline_parts) {
    const auto entry = entries.find({part});
    if (entry == entries.end()) continue;
    Json list = tree_of(entry->first, entry->second);
    for (const Json& item : list.items) {
      if (starts_a_voice(item)) ids.emplace(text_at(item, "id"));
    }
    std::erase_if(list.items, [&](const Json& item) { return !ids.contains(text_at(item, "id")); });
    for (Json& item : list.items) {
      std::erase_if(item.items,
                    [&](const Json& key) { return key.key == "syncTo" && !ids.contains(key.text); });
    }
    entry->second = line_of(list);
  }
}

}  // namespace

Entries renamed(const Entries& entries, const Renames& renames) {
  if (renames.empty()) return entries;
  Entries result;
  for (const auto& [key, text] : entries) {
    Json tree = tree_of(key, text);
    rename_within(tree, renames);
    EntryKey now = key;
    give_new_name(key.part, now.name, renames);
    result[now] = line_of(tree);
  }
  return result;
}

void rename_in_file(Json& tree, bool project, const Renames& renames) {
  for (Json& part : tree.items) {
    if (project) {
      if (part.key == "features" || part.key == "audio") rename_in_file(part, part.key != "audio", renames);
      continue;
    }
    for (Json& item : part.items) {
      give_new_name(part.key, item.key, renames);
      rename_within(item, renames);
    }
  }
}

Entries without(const Entries& entries, const EntryKey& gone) {
  const Pruner pruner{gone, std::string(text_at(tree_of(gone, entries.at(gone)), "parent"))};
  const std::string spelled = json_string(gone.name);
  Entries result = entries;
  result.erase(gone);
  for (auto& [key, text] : result) {
    if (text.find(spelled) == text.npos) continue;
    Json tree = tree_of(key, text);
    pruner.prune(tree, key.part == "sounds");
    text = line_of(tree);
  }
  if (gone.part == "sounds") drop_unplayed_ids(result);
  std::erase_if(result, [](const auto& entry) { return entry.first.name.empty() && entry.second == "[]"; });
  return result;
}

std::vector<std::string> buses_named(const EntryKey& key, const std::string& text) {
  std::vector<std::string> names;
  Json tree = tree_of(key, text);
  for_each_name(tree, [&](const std::string& part, const std::string& name) {
    if (part == "buses") names.push_back(name);
  });
  return names;
}

}  // namespace mixtide::detail::scene
