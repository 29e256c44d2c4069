#include "io/src/scene/mix_entries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <mixtide/scene_json.hpp>
#include "io/src/scene/json_text.hpp"
#include "io/src/scene/values.hpp"

namespace mixtide::detail::scene {

Result<Entries> entries_of(const Mix& mix) {
  Entries entries;
  for (const BusSettings& bus : mix.buses) {
    const auto tree = tree_of(bus);
    if (!tree) return tree.error();
    entries[{"buses", bus.name}] = line_of(*tree);
  }
  Mix sorted = mix;
  for (auto& [name, sound] : sorted.sounds) std::ranges::sort(sound.layers, {}, &SoundLayer::name);
  const auto text = to_json(sorted);
  auto tree = text ? parse_json(*text) : text.error();
  if (!tree) return tree.error();
  for (const Json& part : unplaced(*std::move(tree)).items) {
    if (part.key == "buses") continue;
    if (part.kind != Json::Kind::object) {
      entries[{part.key}] = line_of(part);
      continue;
    }
    for (const Json& item : part.items) entries[{part.key, item.key}] = line_of(item);
  }
  return entries;
}

Result<Mix> mix_of(const Entries& entries) {
  std::string parts;
  for (auto entry = entries.begin(); entry != entries.end();) {
    const auto& [part, first] = entry->first;
    const bool listed = part == "buses";
    std::string items;
    for (; entry != entries.end() && entry->first.part == part; ++entry) {
      if (!items.empty()) items += ", ";
      if (!listed && !first.empty()) items += json_string(entry->first.name) + ": ";
      items += entry->second;
    }
    if (std::ranges::count(timeline_parts, part) > 0) continue;
    if (listed || !first.empty())
      items = fmt::format("{}{}{}", listed ? '[' : '{', items, listed ? ']' : '}');
    parts += fmt::format("{}{}: {}", parts.empty() ? "" : ", ", json_string(part), items);
  }
  return parse_mix('{' + parts + '}');
}

std::string place_of(const EntryKey& key) {
  return key.name.empty() ? key.part : member_place(key.part, key.name);
}

Json tree_of(const EntryKey& key, const std::string& text) {
  auto parsed = parse_json(text);
  Json tree = parsed ? unplaced(*std::move(parsed)) : Json{};
  tree.key = key.part;
  return tree;
}

std::optional<std::string> merged_entry(const EntryKey& key, const Entries& base, const Entries& ours,
                                        const Entries& theirs, std::vector<Conflict>* conflicts,
                                        std::string_view yield) {
  const auto text_in = [&](const Entries& entries) -> std::optional<std::string> {
    if (const auto found = entries.find(key); found != entries.end()) return found->second;
    return {};
  };
  const std::array texts{text_in(base), text_in(ours), text_in(theirs)};
  if (texts[0] == texts[1]) return texts[2];
  if (texts[0] == texts[2] || texts[1] == texts[2]) return texts[1];
  // A list that is left out is an empty one.
  const bool is_list = key.name.empty();
  std::array<Json, 3> trees;
  std::array<const Json*, 3> sides{};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (texts[i] || is_list) sides[i] = &(trees[i] = tree_of(key, texts[i].value_or("[]")));
  }
  const auto merged = merge_values(sides[0], sides[1], sides[2], place_of(key), conflicts, yield);
  if (!merged || (is_list && merged->items.empty())) return {};
  return line_of(*merged);
}

std::vector<int> match_effects(const std::string& before, const std::string& after) {
  const Json old_bus = tree_of({"buses"}, before);
  const Json new_bus = tree_of({"buses"}, after);
  const Json* old_chain = old_bus.find("effects");
  const Json* new_chain = new_bus.find("effects");
  if (new_chain == nullptr) return {};
  return match_items(old_chain != nullptr ? *old_chain : Json{}, *new_chain);
}

}  // namespace mixtide::detail::scene
