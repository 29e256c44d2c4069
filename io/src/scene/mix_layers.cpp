#include "io/src/scene/mix_layers.hpp"

#include <algorithm>
#include <map>

#include "core/src/internal/bus_model.hpp"
#include "core/src/internal/drive_rules.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/internal/scene_files.hpp"
#include "io/src/scene/json_text.hpp"
#include "io/src/scene/mix_merge.hpp"

namespace mixtide::detail::scene {
namespace {

Json* member_of(Json* object, std::string_view key) {
  return object != nullptr ? const_cast<Json*>(object->find(key)) : nullptr;
}

Json& made_member(Json& object, const std::string& key, Json::Kind kind) {
  Json* found = member_of(&object, key);
  return found != nullptr ? *found : object.items.emplace_back(Json{.kind = kind, .key = key});
}

// A file may give a list's only duck rule or sound file bare.
bool may_be_bare(const Json& list) {
  return list.key == "duck" || list.key == "files";
}

void patch(Json& written, const Json& before, const Json& after);

void patch_member(Json& written, const Json* before, const Json& after) {
  if (before != nullptr && same(*before, after)) return;
  Json* member = member_of(&written, after.key);
  if (member == nullptr) {
    const bool bare = after.key == "duck" && after.items.size() == 1;
    assign(written.items.emplace_back(Json{.key = after.key}), bare ? after.items[0] : after);
  } else {
    patch(*member, before != nullptr ? *before : Json{}, after);
  }
}

// Edits a value as its file has it, given its meaning before and after.
void patch(Json& written, const Json& before, const Json& after) {
  if (same(before, after)) return;
  if (after.kind == Json::Kind::object) {
    // A layer may be just its file.
    if (written.kind != after.kind) return assign(written, after);
    std::erase_if(written.items, [&](const Json& item) { return after.find(item.key) == nullptr; });
    for (const Json& item : after.items) patch_member(written, before.find(item.key), item);
    return;
  }
  const bool bare = written.kind != Json::Kind::list;
  if (after.kind != Json::Kind::list || before.kind != after.kind || (bare && !may_be_bare(after))) {
    return assign(written, after);
  }
  const std::vector<int> origins = match_items(before, after);
  std::vector<Json> items = after.items;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (origins[i] < 0) continue;
    items[i] = bare ? written : written.items[origins[i]];
    patch(items[i], before.items[origins[i]], after.items[i]);
  }
  if (!bare) {
    written.items = std::move(items);
  } else {
    assign(written, items.size() == 1 ? items[0] : Json{.kind = Json::Kind::list, .items = items});
  }
}

// Relative to `folder`, by way of the links that it names unless the way without them is shorter.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& sound) {
  std::string way = text_of(sound.lexically_relative(folder));
  if (way.starts_with("../")) {
    const auto real = real_path(sound.parent_path()) / sound.filename();
    const std::string other = text_of(real.lexically_relative(folder));
    if (!other.empty() && other.size() < way.size()) way = other;
  }
  return way.empty() ? text_of(sound) : way;
}

class LayerEditor {
 public:
  LayerEditor(std::vector<Layer>& layers, std::size_t deepest) : layers_(layers), deepest_(deepest) {
    for (std::size_t level = 0; level < layers.size(); ++level) {
      const Json* buses = part(level, "buses");
      for (std::size_t i = 0; buses != nullptr && i < buses->items.size(); ++i) {
        known_to_[buses->items[i].find("name")->text] = level;
      }
    }
    for (const BusSettings& bus : default_buses()) known_to_.erase(bus.name);
  }

  Result<> edit_buses(const Mix& before, const Mix& after) {
    struct Change {
      std::string name;
      Json before, after;
    };
    std::vector<Change> changes;
    std::vector<std::string> added;
    std::size_t added_to = home("buses");
    for (const BusSettings& bus : after.buses) {
      const BusSettings* old = find_bus(before.buses, bus.name);
      if (old != nullptr && *old == bus) continue;
      const BusSettings unset = before.buses.empty() ? BusSettings{bus.name} : usual_bus(bus.name);
      const auto was = tree_of(old != nullptr ? *old : unset);
      const auto now = tree_of(bus);
      if (!was || !now) return was ? now.error() : was.error();
      changes.push_back({bus.name, *was, *now});
      if (old != nullptr) continue;
      added.push_back(bus.name);
      added_to = knowing(*now, added_to);
    }
    for (const std::string& name : added) known_to_[name] = added_to;
    for (const auto& [name, was, now] : changes) {
      if (std::ranges::count(added, name) > 0) made_bus(added_to, name);
      for (const Json& value : now.items) {
        if (was.find(value.key) != nullptr && same(*was.find(value.key), value)) continue;
        const std::size_t level = knowing(value, holder(name, value.key));
        const Json old = spelled(level, was);
        patch_member(made_bus(level, name), old.find(value.key), spelled(level, value));
      }
    }
    for (const BusSettings& bus : before.buses) {
      if (find_bus(after.buses, bus.name) == nullptr) removed_.push_back(bus.name);
    }
    remove("buses",
           [&](const Json& bus) { return find_bus(after.buses, bus.find("name")->text) == nullptr; });
    return {};
  }

  Result<> edit_sounds(const Mix& before, const Mix& after) {
    // For each sound, the first layer that has it and its index there.
    std::map<std::string, std::pair<std::size_t, std::size_t>> places;
    for (std::size_t level = 0; level < layers_.size(); ++level) {
      const Json* sounds = part(level, "sounds");
      for (std::size_t i = 0; sounds != nullptr && i < sounds->items.size(); ++i) {
        places.try_emplace(sounds->items[i].key, level, i);
      }
    }
    const std::size_t usual_level = home("sounds");
    for (const auto& [name, sound] : after.sounds) {
      const auto old = before.sounds.find(name);
      if (old != before.sounds.end() && same(old->second, sound)) continue;
      const bool held = places.contains(name);
      const auto tree = tree_of(sound, name);
      if (!tree) return tree.error();
      const std::size_t level = knowing(*tree, held ? places[name].first : usual_level);
      const bool in_place = held && level == places[name].first;
      const auto was = spelled(level, in_place ? old->second : SoundDefinition{}, name);
      const auto now = spelled(level, sound, name);
      if (!was || !now) return was ? now.error() : was.error();
      std::vector<Json>& sounds = made_part(level, "sounds", Json::Kind::object).items;
      if (!in_place) sounds.push_back({.kind = Json::Kind::object, .key = name});
      patch(in_place ? sounds[places[name].second] : sounds.back(), *was, *now);
    }
    remove("sounds", [&](const Json& sound) { return !after.sounds.contains(sound.key); });
    return {};
  }

  Result<> edit_drives(const Mix& before, const Mix& after) {
    if (same_drives(before, after)) return {};
    const auto was = drives_tree(before), now = drives_tree(after);
    if (!was || !now) return was ? now.error() : was.error();
    for (const Json& entries : now->items) {
      const Json& old = *was->find(entries.key);
      if (same(old, entries)) continue;
      const auto holds_any = [&](std::size_t level) {
        return part(level, entries.key) != nullptr && !part(level, entries.key)->items.empty();
      };
      const std::size_t usual =
          holds_any(home(entries.key)) ? home(entries.key) : std::min(home("buses"), home("sounds"));
      const bool spread =
          first_level([&](std::size_t level) { return level != usual && holds_any(level); }).has_value();
      if (!spread && knowing(entries, usual) == usual) {
        patch(made_part(usual, entries.key, entries.kind), old, entries);
      } else {
        edit_across_layers(old, entries, usual);
      }
    }
    return {};
  }

  /// A value that is overridden may still name a bus that has been removed.
  void drop_dead_links() {
    const auto dead = [&](const Json& value) {
      return std::ranges::any_of(buses_named(value),
                                 [&](const auto& name) { return std::ranges::count(removed_, name) > 0; });
    };
    for (std::size_t level = 1; level < layers_.size(); ++level) {
      for (Json* entries : {part(level, "buses"), part(level, "sounds")}) {
        for (std::size_t i = 0; entries != nullptr && i < entries->items.size(); ++i) {
          for (Json& member : entries->items[i].items) {
            if (member.kind == Json::Kind::list) std::erase_if(member.items, dead);
          }
          std::erase_if(entries->items[i].items, dead);
        }
      }
    }
  }

 private:
  /// By which a parameter, a snapshot or a link overrides another.
  static std::string identity(Json entry) {
    if (!entry.key.empty()) return entry.key;
    std::erase_if(entry.items, [](const Json& member) { return member.key == "points"; });
    std::ranges::sort(entry.items, {}, &Json::key);
    return line_of(entry);
  }

  void edit_across_layers(const Json& before, const Json& after, std::size_t usual) {
    const auto in = [](auto* entries, const std::string& name) -> decltype(entries) {
      if (entries == nullptr) return nullptr;
      const auto found = std::ranges::find(entries->items, name, identity);
      return found != entries->items.end() ? &*found : nullptr;
    };
    for (const Json& entry : after.items) {
      const std::string name = identity(entry);
      const Json* old = in(&before, name);
      if (old != nullptr && same(*old, entry)) continue;
      const auto held =
          first_level([&](std::size_t level) { return in(part(level, after.key), name) != nullptr; });
      const std::size_t level = knowing(entry, held.value_or(usual));
      Json& entries = made_part(level, after.key, after.kind);
      old != nullptr&& level == held ? patch(*in(&entries, name), *old, entry)
                                     : entries.items.push_back(entry);
    }
    remove(after.key, [&](const Json& entry) { return in(&after, identity(entry)) == nullptr; });
  }

  Json* part(std::size_t level, std::string_view key) {
    Json* mix = &layers_[level].tree;
    if (is_project(layers_[level].file)) mix = member_of(member_of(mix, "features"), "audio");
    return member_of(mix, key);
  }
  Json& made_part(std::size_t level, const std::string& key, Json::Kind kind) {
    Json* mix = &layers_[level].tree;
    if (is_project(layers_[level].file)) {
      mix = &made_member(made_member(*mix, "features", Json::Kind::object), "audio", Json::Kind::object);
    }
    return made_member(*mix, key, kind);
  }
  void remove(std::string_view key, const auto& goes) {
    for (std::size_t level = 0; level < layers_.size(); ++level) {
      if (Json* entries = part(level, key)) std::erase_if(entries->items, goes);
    }
  }

  Json* listed_bus(std::size_t level, const std::string& name) {
    Json* buses = part(level, "buses");
    if (buses == nullptr) return nullptr;
    const auto found =
        std::ranges::find(buses->items, name, [](const Json& bus) { return bus.find("name")->text; });
    return found == buses->items.end() ? nullptr : &*found;
  }
  Json& made_bus(std::size_t level, const std::string& name) {
    if (Json* bus = listed_bus(level, name)) return *bus;
    Json bus{.kind = Json::Kind::object,
             .items = {{.kind = Json::Kind::string, .text = name, .key = "name"}}};
    return made_part(level, "buses", Json::Kind::list).items.emplace_back(std::move(bus));
  }

  std::optional<std::size_t> first_level(const auto& fits) const {
    for (std::size_t level = 0; level < layers_.size(); ++level) {
      if (fits(level)) return level;
    }
    return {};
  }
  std::size_t home(std::string_view key) {
    const auto has_any = [&](std::size_t level) {
      return part(level, key) != nullptr && !part(level, key)->items.empty();
    };
    return first_level(has_any).value_or(0);
  }
  std::size_t holder(const std::string& bus, const std::string& key) {
    for (const std::string& wanted : {key, std::string("name")}) {
      const auto gives = [&](std::size_t level) {
        return member_of(listed_bus(level, bus), wanted) != nullptr;
      };
      if (const auto level = first_level(gives)) return *level;
    }
    return home("buses");
  }
  // `level`, or the nearest before it that knows every bus that `value` names.
  std::size_t knowing(const Json& value, std::size_t level) const {
    for (const std::string& name : buses_named(value)) {
      if (known_to_.contains(name)) level = std::min(level, known_to_.at(name));
    }
    return std::min(level, deepest_);
  }

  // A bus's key, with the paths of its responses as that layer has them.
  Json spelled(std::size_t level, Json value) const {
    if (value.key == "file") value.text = path_from(layers_[level].file.parent_path(), path_of(value.text));
    for (Json& item : value.items) item = spelled(level, std::move(item));
    return value;
  }

  Result<Json> spelled(std::size_t level, SoundDefinition sound, const std::string& name) const {
    for_each_file(sound, [&](std::string& path) {
      path = path_from(layers_[level].file.parent_path(), path_of(path));
    });
    return tree_of(sound, name);
  }

  std::vector<Layer>& layers_;
  std::size_t deepest_;
  std::vector<std::string> removed_;
  std::map<std::string, std::size_t>
      known_to_;  // The last layer that lists each bus, the default ones aside.
};

}  // namespace

void patch_in(Json& object, const Json& value) {
  const Json* old = object.find(value.key);
  const Json before = old != nullptr ? *old : Json{.kind = value.kind};
  patch_member(object, &before, value);
}

Result<std::vector<Layer>> edit_layers(std::vector<Layer> layers, const Mix& before, const Mix& after,
                                       std::size_t deepest) {
  LayerEditor editor(layers, deepest);
  if (auto edited = editor.edit_buses(before, after); !edited) return edited.error();
  if (auto edited = editor.edit_sounds(before, after); !edited) return edited.error();
  if (auto edited = editor.edit_drives(before, after); !edited) return edited.error();
  editor.drop_dead_links();
  return layers;
}

}  // namespace mixtide::detail::scene
