#include "io/src/scene/references.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/scene/music_references.hpp"
#include "io/src/scene/schema.hpp"
#include "io/src/scene/timeline.hpp"
#include "io/src/scene/values.hpp"

namespace mixtide::detail::scene {
namespace {

// The other buses that an edit names, each with its key as BusModel::check() spells it.
std::vector<std::pair<std::string, std::string_view>> links_of(const BusSettings& bus) {
  std::vector<std::pair<std::string, std::string_view>> links;
  if (bus.parent) links.emplace_back("parent", *bus.parent);
  for (std::size_t i = 0; bus.sends && i < bus.sends->size(); ++i) {
    links.emplace_back(fmt::format("sends[{}].to", i), (*bus.sends)[i].to);
  }
  for (std::size_t i = 0; bus.duck && i < bus.duck->size(); ++i) {
    links.emplace_back(bus.duck->size() == 1 ? "duck.trigger" : fmt::format("duck[{}].trigger", i),
                       (*bus.duck)[i].trigger);
  }
  return links;
}

}  // namespace

// "events[3].id", spelled out only when needed.
struct References::Place {
  std::string_view list;
  std::size_t index;
  std::string_view key;
  std::string text() const {
    return key.empty() ? std::string(list) : fmt::format("{}[{}].{}", list, index, key);
  }
};

bool References::has_bus(std::string_view name) const {
  return buses_.find(name) != nullptr;
}

std::vector<std::string_view> References::bus_names() const {
  std::vector<std::string_view> names;
  if (problems_.many()) return names;
  for (const BusRecord* bus : buses_.buses()) names.emplace_back(bus->settings.name);
  return names;
}

void References::use_bus(std::string_view name, const Place& place) {
  if (name.empty()) return;
  if (auto suspect = suspects_.find(name); suspect != suspects_.end()) suspects_.erase(suspect);
  if (!has_bus(name)) problems_.add(place.text(), unknown("bus", name, bus_names()), ErrorCode::not_found);
}

void References::use_buses(const PlayOptions& options, const std::string& place) {
  if (!options.bus.empty()) use_bus(options.bus.view(), {place + ".bus", 0, {}});
  for (std::size_t i = 0; const Send& send : options.sends) use_bus(send.to, {place + ".sends", i++, "to"});
}

void References::use_id(const std::string& id, const Place& place) {
  if (id.empty()) return;
  if (auto found = ids_.find(id); found != ids_.end()) {
    if (!found->second)
      problems_.add(place.text(), fmt::format("the id {} is not played until later", quote(id)));
    return;
  }
  std::vector<std::string_view> known;
  if (!problems_.many()) {
    for (const auto& entry : ids_) known.push_back(entry.first);
  }
  problems_.add(place.text(), unknown("id", id, known), ErrorCode::not_found);
}

void References::check_edits(const std::vector<BusSettings>& edits, const std::string& place, bool listed) {
  auto place_of = [&](std::size_t edit, std::string_view key) {
    return fmt::format("{}{}{}{}", place, listed ? fmt::format("[{}]", edit) : "", key.empty() ? "" : ".",
                       key);
  };
  auto same_name = [](const BusSettings& bus) {
    return [&bus](const auto& other) { return other.name == bus.name && other.remove == bus.remove; };
  };
  // New buses exist from here on even if they are at fault, so that one slip gives one message.
  const std::vector<BusProblem> found = buses_.check(edits);
  const std::size_t errors_before = problems_.errors.size();
  bool complete = true;
  for (const BusSettings& edit : edits) {
    if (edit.name.empty() || edit.remove || has_bus(edit.name) || buses_.size() >= limits::buses) continue;
    buses_.merge(std::vector<BusSettings>{{.name = edit.name}});
  }
  for (std::size_t i = 0; i < edits.size(); ++i) {
    complete &= !edits[i].name.empty();
    if (complete && std::any_of(edits.begin(), edits.begin() + i, same_name(edits[i]))) {
      problems_.add(place_of(i, "name"), fmt::format("the bus {} is listed twice", quote(edits[i].name)));
    }
    if (edits[i].remove) use_bus(edits[i].name, {place_of(i, "name"), 0, {}});
    for (const auto& [key, name] : links_of(edits[i])) {
      complete &= !name.empty();
      if (buses_.size() < limits::buses) use_bus(name, {place_of(i, key), 0, {}});
    }
  }
  if (!complete || problems_.errors.size() > errors_before) return;
  for (const BusProblem& problem : found) {
    problems_.add(place_of(problem.edit, problem.key), problem.error.message(), problem.error.code());
  }
  if (found.empty()) buses_.merge(edits);
  for (const BusSettings& edit : edits) {
    if (edit.remove) removed_.insert(edit.name);
  }
}

void References::check_mix(const Mix& mix, const std::string& place) {
  const std::string list = member_place(place, "buses");
  if (const auto gone = std::ranges::find(mix.buses, true, &BusSettings::remove); gone != mix.buses.end()) {
    return problems_.add(Place{list, static_cast<std::size_t>(gone - mix.buses.begin()), "remove"}.text(),
                         R"(only a "bus" event can remove a bus; a mix leaves it out)");
  }
  check_edits(mix.buses, list, true);
  for (const auto& [name, sound] : mix.sounds) {
    use_buses(sound.defaults, member_place(member_place(place, "sounds"), name));
  }
  // What the reader has refused would only be reported again, as missing.
  whole_.buses = buses_.settings();
  Problems repeated;
  check_mix_drives(mix, whole_, place, problems_.errors.empty() ? problems_ : repeated);
}

void References::check_bus_event(const action::Buses& event, const std::string& place) {
  bool listed = event.edits.size() != 1;
  if (!listed && !event.edits[0].parent && !event.edits[0].remove && !has_bus(event.edits[0].name)) {
    const std::string& name = event.edits[0].name;
    if (auto names = bus_names(); !nearest(name, names).empty()) {
      suspects_.emplace(name,
                        Error(ErrorCode::not_found,
                              fmt::format(R"({}: {} To make a new bus, give it a "parent".)",
                                          problems_.locate(place + ".name"), unknown("bus", name, names))));
    }
  }
  check_edits(event.edits, listed ? place + ".buses" : place, listed);
}

void References::check_move(const action::Listen& move, std::size_t index) {
  // The reader has reported these.
  if (move.forward == Position{} || move.up == Position{} ||
      static_cast<unsigned>(move.index.value_or(0)) >= limits::listeners)
    return;
  Listener& listener = listeners_[move.index.value_or(0)];
  const Listener to = moved(listener, move);
  if (auto checked = check_listener(to); !checked)
    return problems_.add(fmt::format("events[{}]", index), checked.error().message());
  listener = to;
}

void References::check_event(const SceneEvent& event, std::size_t index) {
  use_id(event.sync_to, {"events", index, "syncTo"});
  std::visit(
      [&]<class T>(const T& what) {
        if constexpr (OneOf<T, action::Play, action::Music>) {
          if (!what.id.empty()) ids_[what.id] = true;
          if (what.start && *what.start < event.at) {
            problems_.add(Place{"events", index, "start"}.text(), R"(it must not be before "at")");
          }
        } else if constexpr (requires { what.id; }) {
          use_id(what.id, {"events", index, "id"});
        }
        if constexpr (requires { what.options; }) use_buses(what.options, fmt::format("events[{}]", index));
        if constexpr (std::same_as<T, action::Set>) use_buses(what.to, fmt::format("events[{}]", index));
        if constexpr (std::same_as<T, action::Listen>) check_move(what, index);
        if (std::same_as<T, action::Switch> && surround_)
          problems_.add(fmt::format("events[{}]", index),
                        "only stereo and headphones can be switched, and this scene is in surround");
        if constexpr (requires { what.bus; }) use_bus(what.bus, {"events", index, "bus"});
        if constexpr (std::same_as<T, action::Buses>) check_bus_event(what, fmt::format("events[{}]", index));
      },
      event.what);
}

void References::check_timeline(const Scene& scene) {
  for (const SceneEvent& event : scene.events) {
    if (const auto* play = std::get_if<action::Play>(&event.what)) ids_[play->id] = false;
    if (const auto* music = std::get_if<action::Music>(&event.what)) ids_[music->id] = false;
  }
  ids_.erase("");
  surround_ = channels_of(scene.settings.speakers.value_or(Speakers::stereo)) > 2;
  bool late = false;
  for (std::size_t index : running_order(scene.events)) {
    check_event(scene.events[index], index);
    if (!late && scene.duration && scene.events[index].at > *scene.duration) {
      late = true;
      problems_.warn(Place{"events", index, "at"}.text(),
                     "this event and any later ones lie past the duration");
    }
  }
  check_music_events(scene, problems_);
  for (std::size_t i = 0; i < scene.expectations.size(); ++i) {
    const Expectation& expectation = scene.expectations[i];
    use_id(expectation.id, {"expect", i, "id"});
    if (!removed_.contains(expectation.bus)) use_bus(expectation.bus, {"expect", i, "bus"});
    if (expectation.id.empty() && scene.duration && expectation.from >= *scene.duration) {
      problems_.add(Place{"expect", i, "from"}.text(), "it lies past the duration");
    }
  }
  for (const auto& suspect : suspects_) problems_.add(suspect.second);
}

}  // namespace mixtide::detail::scene
