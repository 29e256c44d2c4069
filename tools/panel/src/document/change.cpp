#include "tools/panel/src/document/change.hpp"

#include <algorithm>

namespace mixtide::detail::panel {
namespace {

void put_entry(Entries& entries, const EntryKey& key, std::optional<std::string> text) {
  entries.erase(key);
  if (text) entries.emplace(key, *std::move(text));
}

}  // namespace

const std::string* find_entry(const Entries& entries, const EntryKey& key) {
  const auto found = entries.find(key);
  return found == entries.end() ? nullptr : &found->second;
}

std::vector<EntryKey> Change::keys() const {
  std::vector<EntryKey> all;
  for (const auto& entry : after) all.push_back(entry.first);
  for (const auto& entry : before) {
    if (!after.contains(entry.first)) all.push_back(entry.first);
  }
  return all;
}

Renames Change::inverse(const Renames& renames) {
  Renames back;
  for (const auto& [key, name] : renames) back[{key.part, name}] = key.name;
  return back;
}

Change difference(const Entries& before, const Entries& after, Renames renames) {
  Change change{.renames = std::move(renames)};
  std::ranges::set_difference(before, after, std::inserter(change.before, change.before.end()));
  std::ranges::set_difference(after, before, std::inserter(change.after, change.after.end()));
  return change;
}

Entries changed(const Entries& onto, const Change& change, std::vector<Conflict>* conflicts) {
  const Renames renames = possible(change.renames, onto);
  const Change own{scene::renamed(change.before, renames), change.after};
  Entries result = scene::renamed(onto, renames);
  for (const EntryKey& key : own.keys()) {
    std::vector<scene::Conflict> clashes;
    auto merged = scene::merged_entry(key, own.before, own.after, result, &clashes);
    for (std::size_t i = 0; conflicts != nullptr && i < clashes.size(); ++i) {
      Change take;
      put_entry(take.before, key, merged);
      put_entry(take.after, key,
                scene::merged_entry(key, own.before, own.after, result, nullptr, clashes[i].place));
      conflicts->push_back({clashes[i], std::move(take)});
    }
    put_entry(result, key, std::move(merged));
  }
  return result;
}

Renames possible(Renames renames, const Entries& entries) {
  const auto blocked = [&](const auto& rename) {
    const EntryKey target{rename.first.part, rename.second};
    return !entries.contains(rename.first) || (entries.contains(target) && !renames.contains(target));
  };
  while (std::erase_if(renames, blocked) > 0) {
  }
  return renames;
}

Renames chained(const Renames& first, const Renames& second) {
  // By new name, so that one which has been given again has only its latest bearer.
  const Renames origins = Change::inverse(first);
  Renames result = origins;
  for (const auto& rename : second) result.erase(rename.first);
  for (const auto& [key, name] : second) {
    const std::string* origin = find_entry(origins, key);
    if (origin != nullptr || !first.contains(key))
      result[{key.part, name}] = origin != nullptr ? *origin : key.name;
  }
  std::erase_if(result, [](const auto& entry) { return entry.first.name == entry.second; });
  return Change::inverse(result);
}

}  // namespace mixtide::detail::panel
