// The rules for bus settings, as pure functions.
#include <fmt/core.h>

#include <numeric>
#include <unordered_map>

#include <mixtide/limits.hpp>
#include <mixtide/mix.hpp>

#include "core/src/control/buses/routing.hpp"
#include "core/src/control/values.hpp"
#include "core/src/internal/bus_rules.hpp"

namespace mixtide {
namespace {

using detail::finite;

constexpr std::string_view master = "master";

bool valid(const Filter& e) {
  return finite(e.frequency, e.q, e.gain_db) && e.type >= FilterType::lowpass &&
         e.type <= FilterType::highshelf;
}
bool valid(const Reverb& e) {
  return finite(e.seconds, e.wet, e.damping, e.pre_delay, e.decay);
}
bool valid(const Compressor& e) {
  return finite(e.threshold_db, e.ratio, e.knee_db, e.attack, e.release, e.makeup_db);
}
bool valid(const Gain& e) {
  return finite(e.gain_db);
}
bool valid(const std::shared_ptr<CustomEffect>& e) {
  return e != nullptr;
}

BusSettings new_bus(std::string_view name, float volume = 1) {
  BusSettings bus{std::string(name), std::nullopt, volume, false};
  if (name != master) bus.parent = master;
  bus.effects.emplace();
  bus.duck.emplace();
  bus.sends.emplace();
  return bus;
}

class Checker {
 public:
  Checker(std::span<const BusSettings> buses, std::span<const BusSettings> edits) : edits_(edits) {
    for (const BusSettings& bus : buses) index_.emplace(bus.name, index_.size());
    for (edit_ = 0; edit_ < edits.size(); ++edit_) {
      index_.emplace(edits[edit_].name, index_.size());
      if (index_.size() <= limits::buses) continue;
      report("name", fmt::format("there is a limit of {} buses", limits::buses), ErrorCode::limit);
      return;
    }
    for (edit_ = 0; edit_ < edits.size(); ++edit_) check_values(edits[edit_]);
    merged_ = merge_buses(buses, edits);
    check_routing();
    check_custom_effects();
  }

  std::vector<BusProblem> problems;

 private:
  void report(std::string key, std::string_view cause, ErrorCode code = ErrorCode::invalid_argument) {
    problems.push_back(
        {edit_, std::move(key), {code, fmt::format("bus '{}': {}", edits_[edit_].name, cause)}});
  }
  void check_name(std::string key, const std::string& name) {
    if (!index_.contains(name))
      report(std::move(key), fmt::format("there is no bus '{}'", name), ErrorCode::not_found);
  }
  /// Reports a list that is too long, and gives one that is not.
  template <class Item>
  std::span<const Item> within(const std::optional<std::vector<Item>>& list, const char* key,
                               std::size_t limit) {
    if (list && list->size() <= limit) return *list;
    if (list)
      report(key, fmt::format("{} has {} entries; the limit is {}", key, list->size(), limit),
             ErrorCode::limit);
    return {};
  }

  void check_values(const BusSettings& bus) {
    if (bus.name.empty()) report("name", "a bus needs a name");
    if (bus.parent && bus.name == master) report("parent", "the master has no parent");
    if (bus.parent && bus.name != master) check_name("parent", *bus.parent);
    if (!finite(bus.volume)) report("volume", "the volume is NaN or infinite");
    for (int i = 0; const Effect& effect : within(bus.effects, "effects", limits::effects_per_bus)) {
      if (!std::visit([](const auto& e) { return valid(e); }, effect)) {
        report(fmt::format("effects[{}]", i), "an effect is null or has a value that is NaN or infinite");
      }
      ++i;
    }
    for (int i = 0; const DuckRule& rule : within(bus.duck, "duck", limits::buses)) {
      check_name(fmt::format("duck[{}].trigger", i), rule.trigger);
      if (!finite(rule.amount, rule.attack, rule.release, rule.threshold, rule.hold)) {
        report(fmt::format("duck[{}]", i), "a duck rule has a value that is NaN or infinite");
      }
      ++i;
    }
    for (int i = 0; const Send& send : within(bus.sends, "sends", limits::buses)) {
      check_name(fmt::format("sends[{}].to", i), send.to);
      if (!finite(send.gain)) report(fmt::format("sends[{}].gain", i), "a send's gain is NaN or infinite");
      ++i;
    }
  }

  /// Makes the last edit of a bus the one at fault; failing that, the last edit of any of `others`.
  void blame(int bus, const std::vector<int>& others = {}) {
    for (const auto& suspects : {std::vector{bus}, others}) {
      for (edit_ = edits_.size(); edit_-- > 0;) {
        if (std::ranges::count(suspects, index_.at(edits_[edit_].name)) > 0) return;
      }
    }
    edit_ = 0;
  }
  std::string spell(const std::vector<int>& path) const {
    std::string text;
    for (const int bus : path) text += (text.empty() ? "" : " -> ") + merged_[bus].name;
    return text;
  }

  /// Connects the buses one route at a time, the edited ones last, so that a cycle is laid at an edit's door.
  void check_routing() {
    std::vector<bool> edited(merged_.size());
    for (const BusSettings& edit : edits_) edited[index_.at(edit.name)] = edit.parent || edit.sends;
    std::vector<int> order(merged_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int bus) { return std::pair<bool, int>(edited[bus], bus); });

    detail::Feeds feeds(merged_.size());
    const auto connect = [&](int from, const std::string& name, const auto& key) {
      const auto to = index_.find(name);
      if (to == index_.end()) return;
      std::vector<int> back = edited[from] ? detail::find_path(feeds, to->second, from) : std::vector<int>{};
      if (back.empty()) return feeds[from].push_back(to->second);
      back.insert(back.begin(), from);
      blame(from);
      report(key(), "routing cycle " + spell(back));
    };
    for (const int bus : order) {
      if (merged_[bus].name != master)
        connect(bus, *merged_[bus].parent, [] { return std::string("parent"); });
      for (std::size_t i = 0; i < std::min<std::size_t>(merged_[bus].sends->size(), limits::buses); ++i) {
        connect(bus, (*merged_[bus].sends)[i].to, [&] { return fmt::format("sends[{}].to", i); });
      }
    }
    for (const int bus : order) check_triggers(bus, feeds);
  }

  void check_triggers(int bus, const detail::Feeds& feeds) {
    const std::vector<DuckRule>& rules = *merged_[bus].duck;
    for (std::size_t i = 0; i < std::min<std::size_t>(rules.size(), limits::buses); ++i) {
      const auto trigger = index_.find(rules[i].trigger);
      if (trigger == index_.end()) continue;
      const std::vector<int> path = detail::find_path(feeds, bus, trigger->second);
      if (path.empty()) continue;
      blame(bus, path);
      const bool own_rule = edits_[edit_].name == merged_[bus].name && edits_[edit_].duck;
      report(own_rule ? fmt::format("duck[{}].trigger", i) : "name",
             path.size() == 1 ? "a bus cannot duck under itself"
                              : fmt::format("'{}' cannot duck under '{}', which it feeds ({})",
                                            merged_[bus].name, rules[i].trigger, spell(path)));
    }
  }

  void check_custom_effects() {
    std::unordered_map<const CustomEffect*, int> users;
    for (int bus = 0; bus < std::ssize(merged_); ++bus) {
      for (const Effect& effect : *merged_[bus].effects) {
        const auto* custom = std::get_if<std::shared_ptr<CustomEffect>>(&effect);
        if (custom == nullptr || *custom == nullptr || users.emplace(custom->get(), bus).second) continue;
        blame(bus, {users[custom->get()]});
        report("effects", "a custom effect can stand in only one place at a time");
      }
    }
  }

  std::span<const BusSettings> edits_;
  std::size_t edit_ = 0;
  std::unordered_map<std::string_view, int> index_;
  std::vector<BusSettings> merged_;
};

}  // namespace

std::vector<BusSettings> default_buses() {
  return {new_bus(master), new_bus("music", 0.8f), new_bus("sfx"), new_bus("ui"), new_bus("voice")};
}

std::vector<BusProblem> check_buses(std::span<const BusSettings> buses, std::span<const BusSettings> edits) {
  if (edits.empty()) return {};
  return Checker(buses, edits).problems;
}

std::vector<BusSettings> merge_buses(std::span<const BusSettings> buses, std::span<const BusSettings> edits) {
  std::vector<BusSettings> merged;
  std::unordered_map<std::string_view, std::size_t> index;
  for (const auto list : {buses, edits}) {
    for (const BusSettings& edit : list) {
      const auto [entry, added] = index.emplace(edit.name, merged.size());
      if (added) merged.push_back(new_bus(edit.name));
      BusSettings& bus = merged[entry->second];
      if (edit.parent && edit.name != master) bus.parent = edit.parent;
      if (edit.volume) bus.volume = detail::clamp_gain(*edit.volume);
      if (edit.muted) bus.muted = edit.muted;
      if (edit.effects) bus.effects = edit.effects;
      if (edit.duck) bus.duck = edit.duck;
      if (edit.sends) bus.sends = edit.sends;
      for (DuckRule& rule : *bus.duck) rule.amount = detail::clamp_gain(rule.amount);
      for (Send& send : *bus.sends) send.gain = std::clamp(send.gain, 0.0f, 16.0f);
    }
  }
  return merged;
}

}  // namespace mixtide
