#include "tools/panel/src/document/soundness.hpp"

#include <algorithm>

#include "core/src/internal/bus_model.hpp"
#include "tools/panel/src/json.hpp"

namespace mixtide::detail::panel {
namespace {

bool same_shape(const Json& a, const Json& b) {
  if (a.is_number() || a.is_boolean())
    return a.is_number() == b.is_number() && a.is_boolean() == b.is_boolean();
  if (!a.is_structured() || a.type() != b.type()) return a == b;
  if (a.size() != b.size()) return false;
  for (auto one = a.begin(), other = b.begin(); one != a.end(); ++one, ++other) {
    if (a.is_object() && one.key() != other.key()) return false;
    // An effect's index is a name.
    if (a.is_object() && one.key() == "effect" ? *one != *other : !same_shape(*one, *other)) return false;
  }
  return true;
}

// Takes all of `keys` if it can, and otherwise tries each half. True if it took any.
bool take_entries(Entries& entries, const Entries& goal, std::span<const EntryKey> keys, const auto& sound) {
  if (keys.empty()) return false;
  Entries trial = entries;
  for (const EntryKey& key : keys) {
    trial.erase(key);
    if (const std::string* text = find_entry(goal, key)) trial[key] = *text;
  }
  if (sound(trial)) {
    entries = std::move(trial);
    return true;
  }
  if (keys.size() == 1) return false;
  const bool took = take_entries(entries, goal, keys.first(keys.size() / 2), sound);
  return take_entries(entries, goal, keys.subspan(keys.size() / 2), sound) || took;
}

}  // namespace

Result<std::optional<scene::MixDocument>> written(const Version& base, const Entries& entries,
                                                  const Renames& renames) {
  // The engine's own words for a cycle are plainer than a place in a file that has not been written.
  const auto buses = scene::mix_of({entries.lower_bound({"buses"}), entries.lower_bound({"buses "})});
  if (!buses) return buses.error();
  const auto problems = BusModel(default_buses()).check(buses->buses);
  if (!problems.empty()) return problems[0].error;
  if (!base.text) return std::optional<scene::MixDocument>();
  auto text = base.text->holding(entries, possible(renames, base.entries));
  if (!text) return text.error();
  return std::optional(*std::move(text));
}

bool only_tunes(const Change& change) {
  return change.before.size() == change.after.size() &&
         std::ranges::all_of(change.after, [&](const auto& entry) {
           const std::string* old = find_entry(change.before, entry.first);
           return old != nullptr && same_shape(Json::parse(*old), Json::parse(entry.second));
         });
}

Entries nearest_sound(Entries start, const Entries& goal, const std::function<bool(const Entries&)>& sound) {
  while (take_entries(start, goal, difference(start, goal).keys(), sound)) {
  }
  return start;
}

}  // namespace mixtide::detail::panel
