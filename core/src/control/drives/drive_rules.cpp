#include "core/src/internal/drive_rules.hpp"

#include <fmt/core.h>

#include "core/src/link/drives.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"

namespace mixtide::detail {
namespace {

bool names_effect(const MixTarget& target) noexcept {
  return target.effect.index() != 0;
}

class DriveChecker {
 public:
  DriveChecker(const Mix& whole, Quote quote) : whole_(whole), quote_(quote) {}

  void check(const std::string& name, const Parameter& parameter) {
    place_ = {"parameters", name, 0};
    if (name.empty()) report("", "a parameter needs a name");
    if (name == distance_parameter) report("", quote_(name) + " is built in, and cannot be defined");
    if (!valid(parameter.value)) report("value", "the value is NaN or infinite");
    if (!valid(parameter.glide) || parameter.glide < Seconds(0))
      report("glide", "the glide must be a time of 0 or more");
  }

  void check(std::size_t index, const ParameterLink& link) {
    place_ = {"links", "", index};
    if (link.parameter != distance_parameter && !whole_.parameters.contains(link.parameter)) {
      std::vector<std::string_view> known =
          names_in(whole_.parameters, [](const auto& each) -> auto& { return each.first; });
      known.push_back(distance_parameter);
      unknown("parameter", link.parameter, known);
    }
    if (link.parameter == distance_parameter && link.target.sound.empty())
      report("parameter", "only a sound's voices have a distance");
    check(link.target);
    if (link.points.empty()) report("points", "a link needs at least one point");
    for (std::size_t i = 0; i < link.points.size(); ++i) {
      const auto [x, y] = link.points[i];
      const std::string key = fmt::format("points[{}]", i);
      if (!valid(x, y)) return report(key, "the point is NaN or infinite");
      if (i > 0 && x < link.points[i - 1].x)
        return report(key,
                      fmt::format("the points are out of order: {} comes after {}", x, link.points[i - 1].x));
    }
  }

  void check(const std::string& snapshot, std::span<const SnapshotValue> values) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      place_ = {"snapshots", snapshot, index};
      if (snapshot.empty()) return report("", "a snapshot needs a name");
      check(values[index].target);
      if (!valid(values[index].value)) report("value", "the value is NaN or infinite");
    }
  }

  std::vector<DriveProblem> problems;

 private:
  template <class Items, class Name>
  static std::vector<std::string_view> names_in(const Items& items, Name name) {
    std::vector<std::string_view> found;
    for (const auto& item : items) {
      if (const std::string_view own = std::invoke(name, item); !own.empty()) found.push_back(own);
    }
    return found;
  }

  void report(std::string key, std::string message, ErrorCode code = ErrorCode::invalid_argument) {
    const auto& [list, name, index] = place_;
    problems.push_back({list, name, index, std::move(key), {code, std::move(message)}});
  }

  void unknown(const char* key, std::string_view name, std::span<const std::string_view> known) {
    report(key, unknown_among(key, name, known, quote_), ErrorCode::not_found);
  }

  void check(const MixTarget& target) {
    if (target.bus.empty() == target.sound.empty())
      return report("", "a target names either a bus or a sound");
    if (target.bus.empty() && (names_effect(target) || !target.send.empty()))
      return report(names_effect(target) ? "effect" : "send", "that goes with a bus, and not with a sound");
    if (target.sound.empty() && !target.layer.empty())
      return report("layer", "that goes with a sound, and not with a bus");
    if (names_effect(target) && !target.send.empty())
      return report("send", "a target is an effect or a send, and not both");
    const Effect* effect = nullptr;
    if (target.bus.empty() ? !find_in_sounds(target) : !find_in_buses(target, effect)) return;
    const std::vector<Param> keys = drivable_keys(target, effect);
    if (std::ranges::count(keys, target.key, &Param::key) == 0)
      unknown("key", target.key, names_in(keys, &Param::key));
  }

  bool find_in_sounds(const MixTarget& target) {
    const auto sound = whole_.sounds.find(target.sound);
    if (sound == whole_.sounds.end()) {
      unknown("sound", target.sound,
              names_in(whole_.sounds, [](const auto& each) -> auto& { return each.first; }));
      return false;
    }
    const std::vector<SoundLayer>& layers = sound->second.layers;
    if (target.layer.empty() || std::ranges::count(layers, target.layer, &SoundLayer::name) > 0) return true;
    unknown("layer", target.layer, names_in(layers, &SoundLayer::name));
    return false;
  }

  bool find_in_buses(const MixTarget& target, const Effect*& effect) {
    const std::size_t before = problems.size();
    const auto bus = std::ranges::find(whole_.buses, target.bus, &BusSettings::name);
    if (bus == whole_.buses.end()) {
      unknown("bus", target.bus, names_in(whole_.buses, &BusSettings::name));
    } else if (!target.send.empty() && std::ranges::count(*bus->sends, target.send, &Send::to) == 0) {
      unknown("send", target.send, names_in(*bus->sends, &Send::to));
    } else if (const int place = find_effect(target, *bus->effects); place >= 0) {
      effect = &(*bus->effects)[place];
    } else if (const auto* id = std::get_if<std::string>(&target.effect)) {
      unknown("effect", *id, names_in(*bus->effects, id_of));
    } else if (const int* index = std::get_if<int>(&target.effect)) {
      report("effect",
             fmt::format("there is no effect {}: the bus {} has {}, counted from 0", *index,
                         quote_(target.bus), bus->effects->size()),
             ErrorCode::not_found);
    }
    return problems.size() == before;
  }

  const Mix& whole_;
  Quote quote_;
  std::tuple<std::string_view, std::string, std::size_t> place_;
};

}  // namespace

std::vector<Param> drivable_keys(const MixTarget& target, const Effect* effect) {
  std::vector<Param> keys;
  const auto add = [&](const auto& table, const auto& values) {
    for_each_row(table, [&](const auto& param) {
      if (Drivable<decltype(param.field(values))> && param.ramps) keys.push_back(param);
    });
  };
  const auto add_effect = [&](const auto& kind, const auto& values) { add(kind.params, values); };
  if (!target.layer.empty()) return {bus_volume};
  if (!target.sound.empty()) {
    add(voice_params, VoiceValues{});
  } else if (!target.send.empty()) {
    add(send_params, Send{});
  } else if (names_effect(target)) {
    effect != nullptr ? describe(*effect, add_effect) : for_each_effect_kind(add_effect);
  } else {
    return {bus_volume, bus_pitch};
  }
  return keys;
}

std::vector<DriveProblem> check_drives(const Mix& given, const Mix& whole, Quote quote) {
  DriveChecker checker(whole, quote);
  std::map<decltype(link_key(ParameterLink{})), const ParameterLink*> known;
  for (const ParameterLink& link : whole.links) known.emplace(link_key(link), &link);
  for (const auto& [name, parameter] : given.parameters) checker.check(name, parameter);
  for (std::size_t i = 0; i < given.links.size(); ++i) {
    const auto same = known.find(link_key(given.links[i]));
    if (same == known.end() || *same->second != given.links[i]) checker.check(i, given.links[i]);
  }
  for (const auto& [name, values] : given.snapshots) {
    const auto same = whole.snapshots.find(name);
    if (same == whole.snapshots.end() || same->second != values) checker.check(name, values);
  }
  return std::move(checker.problems);
}

void lay_drives(Mix& mix, const Mix& above) {
  for (const auto& [name, parameter] : above.parameters) mix.parameters[name] = parameter;
  for (const auto& [name, values] : above.snapshots) mix.snapshots[name] = values;
  std::map<decltype(link_key(ParameterLink{})), std::vector<ParameterLink>> newer;
  for (const ParameterLink& link : above.links) newer[link_key(link)].push_back(link);
  std::vector<ParameterLink> links;
  // Each takes the place of the one that it replaces.
  for (const std::vector<ParameterLink>* list : {&std::as_const(mix).links, &above.links}) {
    for (const ParameterLink& link : *list) {
      const auto found = newer.find(link_key(link));
      if (found == newer.end()) links.push_back(link);
      if (found != newer.end())
        std::ranges::move(std::exchange(found->second, {}), std::back_inserter(links));
    }
  }
  mix.links = std::move(links);
}

std::string to_words(const MixTarget& target) {
  std::string words =
      target.bus.empty() ? "sound " + in_quotes(target.sound) : "bus " + in_quotes(target.bus);
  if (const int* index = std::get_if<int>(&target.effect)) words += fmt::format(" effect {}", *index);
  if (const auto* id = std::get_if<std::string>(&target.effect)) words += " effect " + in_quotes(*id);
  if (!target.send.empty()) words += " send to " + in_quotes(target.send);
  if (!target.layer.empty()) words += " layer " + in_quotes(target.layer);
  return words + " " + target.key;
}

}  // namespace mixtide::detail
