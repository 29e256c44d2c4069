#include "io/src/scene/mix_merge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <mixtide/scene_json.hpp>
#include "core/src/internal/bus_model.hpp"
#include "core/src/internal/drive_rules.hpp"
#include "core/src/params/effect_params.hpp"
#include "io/src/scene/json_text.hpp"
#include "io/src/scene/values.hpp"

namespace mixtide::detail::scene {
namespace {

// The only bus or sound of a mix.
Result<Json> only_entry(const Mix& mix) {
  const auto text = to_json(mix);
  auto tree = text ? parse_json(*text) : text.error();
  if (!tree) return tree;
  return unplaced(std::move(tree->items[0].items[0]));
}

bool alike(const Json& a, const Json& b) {
  return a.kind == Json::Kind::object && b.kind == a.kind && same(a.items[0], b.items[0]);
}

// Whether two objects name the same things, whatever their numbers.
bool same_names(const Json& a, const Json& b) {
  return alike(a, b) && std::ranges::all_of(a.items, [&](const Json& item) {
           const Json* other = b.find(item.key);
           return item.kind != Json::Kind::string || (other != nullptr && same(item, *other));
         });
}

bool lists_objects(const Json& list) {
  return list.kind == Json::Kind::list &&
         std::ranges::all_of(list.items, [](const Json& item) { return item.kind == Json::Kind::object; });
}

bool same_or_absent(const Json* a, const Json* b) {
  return a == nullptr || b == nullptr ? a == b : same(*a, *b);
}

// One side's list, and how it came from the base's.
struct Side {
  const Json& list;
  std::vector<int> origins;

  const Json* heir_of(int origin) const {
    const auto found = std::ranges::find(origins, origin);
    return found == origins.end() ? nullptr : &list.items[found - origins.begin()];
  }
  bool reordered() const {
    std::vector<int> kept = origins;
    std::erase(kept, -1);
    return !std::ranges::is_sorted(kept);
  }
};

// Null stands for a value that is absent.
class Merger {
 public:
  explicit Merger(std::vector<Conflict>* conflicts, std::string_view yield = {})
      : conflicts_(conflicts), yield_(yield) {}

  std::optional<Json> merge(const Json* base, const Json* ours, const Json* theirs,
                            const std::string& place) {
    const auto copy = [](const Json* value) {
      return value != nullptr ? std::optional(*value) : std::nullopt;
    };
    if (same_or_absent(base, ours)) return copy(theirs);
    if (same_or_absent(base, theirs) || same_or_absent(ours, theirs)) return copy(ours);
    if (ours != nullptr && theirs != nullptr) {
      const Json none;
      const Json& common = base != nullptr ? *base : none;
      if (ours->kind == Json::Kind::object && theirs->kind == ours->kind)
        return members(common, *ours, *theirs, place);
      if (lists_objects(*ours) && lists_objects(*theirs)) return items(common, *ours, *theirs, place);
    }
    clash(ours, theirs, place);
    return copy(place == yield_ ? theirs : ours);
  }

 private:
  void clash(const Json* ours, const Json* theirs, const std::string& place) {
    const auto spell = [](const Json* value) { return value != nullptr ? line_of(*value) : "removed"; };
    if (conflicts_ != nullptr) conflicts_->push_back({place, spell(ours), spell(theirs)});
  }

  Json members(const Json& base, const Json& ours, const Json& theirs, const std::string& place) {
    Json result{.kind = Json::Kind::object, .key = ours.key};
    const auto add = [&](const std::string& key) {
      auto value = merge(base.find(key), ours.find(key), theirs.find(key), member_place(place, key));
      if (value) result.items.push_back(*std::move(value));
    };
    for (const Json& item : ours.items) add(item.key);
    for (const Json& item : theirs.items) {
      if (ours.find(item.key) == nullptr) add(item.key);
    }
    return result;
  }

  // The order is that of the side that has changed it, and the other side's new items are put in.
  Json items(const Json& base, const Json& our_list, const Json& their_list, const std::string& place) {
    const Side ours{our_list, match_items(base, our_list)};
    const Side theirs{their_list, match_items(base, their_list)};
    if (ours.reordered() && theirs.reordered() && ours.origins != theirs.origins) {
      clash(&our_list, &their_list, place);
    }
    const bool we_lead = ours.reordered() && place != yield_;
    const Side& lead = we_lead ? ours : theirs;
    const Side& other = we_lead ? theirs : ours;
    const auto place_of = [&](std::size_t index) { return fmt::format("{}[{}]", place, index); };
    const auto merge_old = [&](int origin) {
      return merge(&base.items[origin], ours.heir_of(origin), theirs.heir_of(origin), place_of(origin));
    };
    std::vector<std::optional<Json>> merged;
    std::vector<int> origins = lead.origins;
    merged.reserve(origins.size());
    for (std::size_t i = 0; i < origins.size(); ++i) {
      merged.push_back(origins[i] < 0 ? lead.list.items[i] : merge_old(origins[i]));
    }
    std::size_t next = merged.size();
    for (std::size_t i = other.origins.size(); i-- > 0;) {
      const Json& item = other.list.items[i];
      const int origin = other.origins[i];
      // Two new effects of one type can both be meant, unlike two new sends to one bus.
      const auto is_twin = [&](std::size_t at) {
        if (origins[at] != origin) return false;
        const bool routes = our_list.key == "duck" || our_list.key == "sends";
        return origin >= 0 || (routes ? alike(*merged[at], item) : same(*merged[at], item));
      };
      std::size_t twin = 0;
      while (twin < merged.size() && !is_twin(twin)) ++twin;
      if (twin == merged.size()) {
        merged.insert(merged.begin() + next, origin < 0 ? item : merge_old(origin));
        origins.insert(origins.begin() + next, taken);
        continue;
      }
      next = twin;
      if (origin >= 0) continue;
      const Json led = *merged[twin];
      merged[twin] = &lead == &ours ? merge(nullptr, &led, &item, place_of(i))
                                    : merge(nullptr, &item, &led, place_of(i));
      origins[twin] = taken;
    }
    Json result{.kind = Json::Kind::list, .key = our_list.key};
    for (auto& item : merged) {
      if (item) result.items.push_back(*std::move(item));
    }
    return result;
  }

  static constexpr int taken = -2;  // In place of an origin, for an item that can have no further twin.
  std::vector<Conflict>* conflicts_;
  std::string_view yield_;
};

// Merges one bus or sound. The result is a mix that holds it, or nothing if it goes.
template <class Entry>
Result<Mix> merge_entry(const std::string& name, const Entry* base, const Entry* ours, const Entry* theirs,
                        std::vector<Conflict>* conflicts, std::vector<std::string>& needed) {
  constexpr bool is_bus = std::same_as<Entry, BusSettings>;
  std::vector<Json> trees;
  trees.reserve(3);
  std::vector<const Json*> sides;
  for (const Entry* entry : {base, ours, theirs}) {
    sides.push_back(nullptr);
    if (entry == nullptr) continue;
    auto tree = [&] {
      if constexpr (is_bus) {
        return tree_of(*entry);
      } else {
        return tree_of(*entry, name);
      }
    }();
    if (!tree) return tree.error();
    sides.back() = &trees.emplace_back(*std::move(tree));
  }
  const auto merged =
      Merger(conflicts).merge(sides[0], sides[1], sides[2], member_place(is_bus ? "buses" : "sounds", name));
  if (!merged) return Mix{};
  std::ranges::move(buses_named(*merged), std::back_inserter(needed));
  return parse_mix(is_bus ? fmt::format(R"({{"buses": [{}]}})", line_of(*merged))
                          : fmt::format(R"({{"sounds": {{{}: {}}}}})", json_string(name), line_of(*merged)));
}

const SoundDefinition* find_sound(const Mix& mix, const std::string& name) {
  const auto found = mix.sounds.find(name);
  return found == mix.sounds.end() ? nullptr : &found->second;
}

// Only its place in the tree.
BusSettings stub_of(const BusSettings& bus) {
  BusSettings stub = usual_bus(bus.name);
  stub.parent = bus.parent;
  return stub;
}

Result<> carry_sounds(const Mix& before, const Mix& after, Mix& onto, std::vector<Conflict>* conflicts,
                      std::vector<std::string>& needed) {
  for (const Mix* side : {&after, &before}) {
    for (const auto& [name, sound] : side->sounds) {
      const SoundDefinition* base = find_sound(before, name);
      const SoundDefinition* ours = find_sound(after, name);
      if (base != nullptr && ours != nullptr && (side == &before || same(*base, *ours))) continue;
      auto merged = merge_entry(name, base, ours, find_sound(onto, name), conflicts, needed);
      if (!merged) return merged.error();
      onto.sounds.erase(name);
      onto.sounds.merge(merged->sounds);
    }
  }
  return {};
}

Result<> carry_drives(const Mix& before, const Mix& after, Mix& onto, std::vector<Conflict>* conflicts,
                      std::vector<std::string>& needed) {
  if (same_drives(before, after)) return {};
  const auto base = drives_tree(before), ours = drives_tree(after), theirs = drives_tree(onto);
  for (const Result<Json>* tree : {&base, &ours, &theirs}) {
    if (!*tree) return tree->error();
  }
  const Json merged = *Merger(conflicts).merge(&*base, &*ours, &*theirs, "");
  std::ranges::move(buses_named(merged), std::back_inserter(needed));
  auto mix = parse_mix(line_of(merged));
  if (!mix) return mix.error();
  mix->buses = std::move(onto.buses);
  mix->sounds = std::move(onto.sounds);
  onto = *std::move(mix);
  return {};
}

}  // namespace

Mix completed(Mix mix) {
  mix.buses = BusModel(mix.buses).settings();
  for (BusSettings& bus : mix.buses) std::erase_if(*bus.effects, lives_in_code);
  for (auto& [name, sound] : mix.sounds) sound.defaults.on_end = {};
  return mix;
}

void apply_to(Mix& mix, const Mix& edits) {
  BusModel buses(mix.buses);
  buses.merge(edits.buses);
  for (const auto& [name, sound] : edits.sounds) mix.sounds[name] = sound;
  for (auto& [name, sound] : mix.sounds) {
    BusName& name_of_bus = sound.defaults.bus;
    while (const BusSettings* bus = buses.find(name_of_bus.view()) == nullptr
                                        ? find_bus(mix.buses, name_of_bus.view())
                                        : nullptr) {
      name_of_bus = *bus->parent;
    }
    for (const BusSettings& edit : edits.buses) {
      if (edit.remove) sound.defaults.sends = without_bus(sound.defaults.sends, edit.name);
    }
  }
  lay_drives(mix, edits);
  for (const BusSettings& edit : edits.buses) {
    if (edit.remove)
      drop_targets(
          mix, [&](const MixTarget& target) { return target.bus == edit.name || target.send == edit.name; });
  }
  mix.buses = buses.settings();
}

Result<Mix> carry_over(const Mix& before, const Mix& after, Mix onto, std::vector<Conflict>* conflicts) {
  std::vector<std::string> needed;
  if (auto carried = carry_sounds(before, after, onto, conflicts, needed); !carried) return carried.error();
  if (auto carried = carry_drives(before, after, onto, conflicts, needed); !carried) return carried.error();
  std::vector<BusSettings> edits;
  for (const BusSettings& bus : after.buses) {
    const BusSettings* base = find_bus(before.buses, bus.name);
    if (base != nullptr && *base == bus) continue;
    const BusSettings usual = usual_bus(bus.name);
    const BusSettings stub = stub_of(bus);
    const BusSettings* theirs = find_bus(onto.buses, bus.name);
    if (theirs == nullptr && base != nullptr && conflicts != nullptr) {
      conflicts->push_back({member_place("buses", bus.name), "changed", "removed"});
    }
    auto merged = merge_entry(bus.name, base != nullptr ? base : &usual, &bus,
                              theirs != nullptr ? theirs : &stub, conflicts, needed);
    if (!merged) return merged;
    edits.push_back(std::move(merged->buses[0]));
  }
  while (!needed.empty()) {
    const BusSettings* bus = find_bus(after.buses, needed.back());
    needed.pop_back();
    if (bus == nullptr || find_bus(onto.buses, bus->name) != nullptr || find_bus(edits, bus->name) != nullptr)
      continue;
    if (conflicts != nullptr) conflicts->push_back({member_place("buses", bus->name), "in use", "removed"});
    needed.push_back(*edits.emplace_back(stub_of(*bus)).parent);
  }
  for (const BusSettings& bus : before.buses) {
    const BusSettings* theirs = find_bus(onto.buses, bus.name);
    if (theirs == nullptr || find_bus(after.buses, bus.name) != nullptr) continue;
    if (conflicts != nullptr && *theirs != bus) {
      conflicts->push_back({member_place("buses", bus.name), "removed", "changed"});
    }
    edits.push_back({.name = bus.name, .remove = true});
  }
  apply_to(onto, {std::move(edits)});
  return onto;
}

std::optional<Json> merge_values(const Json* base, const Json* ours, const Json* theirs,
                                 const std::string& place, std::vector<Conflict>* conflicts,
                                 std::string_view yield) {
  return Merger(conflicts, yield).merge(base, ours, theirs, place);
}

const BusSettings* find_bus(const std::vector<BusSettings>& buses, std::string_view name) {
  const auto found = std::ranges::find(buses, name, &BusSettings::name);
  return found == buses.end() ? nullptr : &*found;
}

BusSettings usual_bus(const std::string& name) {
  return BusModel(std::vector<BusSettings>{{name}}).find(name)->settings;
}

bool same(const SoundDefinition& a, const SoundDefinition& b) {
  const auto first = to_json(Mix{.sounds = {{"sound", a}}});
  const auto second = to_json(Mix{.sounds = {{"sound", b}}});
  return first && second && *first == *second;
}

Result<Json> tree_of(const BusSettings& bus) {
  auto tree = only_entry({.buses = {bus}});
  if (!tree) return tree;
  for (Json& member : tree->items) {
    if (member.key != "duck" || member.kind == Json::Kind::list) continue;
    Json list{.kind = Json::Kind::list};
    if (member.kind == Json::Kind::object) list.items.emplace_back(member).key.clear();
    assign(member, std::move(list));
  }
  return tree;
}

Result<Json> tree_of(const SoundDefinition& sound, const std::string& name) {
  return only_entry({.sounds = {{name, sound}}});
}

Result<Json> drives_tree(const Mix& mix) {
  const auto text = to_json(drives_of(mix));
  const auto given = text ? parse_json(*text) : text.error();
  Result<Json> tree = given ? parse_json(R"({"parameters": {}, "links": [], "snapshots": {}})") : given;
  if (!tree) return tree;
  for (Json& part : tree->items) {
    if (const Json* own = given->find(part.key)) part = *own;
  }
  return unplaced(*std::move(tree));
}

std::vector<int> match_items(const Json& before, const Json& after) {
  std::vector<int> origins(after.items.size(), -1);
  std::vector<bool> used(before.items.size());
  const auto pair_up = [&](bool in_place, bool (*fits)(const Json&, const Json&)) {
    for (std::size_t i = 0; i < origins.size(); ++i) {
      const std::size_t end = in_place ? std::min(i + 1, used.size()) : used.size();
      for (std::size_t old = in_place ? i : 0; old < end && origins[i] < 0; ++old) {
        if (used[old] || !fits(before.items[old], after.items[i])) continue;
        origins[i] = static_cast<int>(old);
        used[old] = true;
      }
    }
  };
  pair_up(true, same);
  pair_up(false, same);
  pair_up(false, same_names);
  pair_up(false, alike);
  if (after.key != "effects") pair_up(true, [](const Json& /*old*/, const Json& /*item*/) { return true; });
  return origins;
}

std::vector<std::string> buses_named(const Json& value) {
  std::vector<std::string> found;
  const bool link = value.key == "parent" || value.key == "trigger" || value.key == "to" ||
                    value.key == "bus" || value.key == "send";
  if (link && value.kind == Json::Kind::string) found.push_back(value.text);
  if (value.key == "layers") return found;
  for (const Json& item : value.items) std::ranges::move(buses_named(item), std::back_inserter(found));
  return found;
}

}  // namespace mixtide::detail::scene
