// BusModel::check(): the rules that bus edits must keep.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/src/internal/bus_model.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"

namespace mixtide::detail {
namespace {

class BusChecker {
 public:
  BusChecker(const BusModel& model, std::span<const BusSettings> edits) : model_(model), edits_(edits) {
    if (!gather()) return;
    for (edit_ = 0; edit_ < edits.size(); ++edit_)
      edits[edit_].remove ? check_removal(edits[edit_]) : check_values(edits[edit_]);
    for (const Name bus : order_) connect(bus);
    check_duck_rules();
    if (has_custom_) check_custom_effects();
  }

  std::vector<BusProblem> problems;

 private:
  using Name = std::string_view;
  /// For each bus that a walk has reached, the one that it came from.
  using Trail = std::unordered_map<Name, Name>;

  struct Edited {
    BusSettings settings;  // The keys that the edits give.
    std::size_t last_edit = 0;
    std::vector<Name> feeds{};  // If they give routes: those that have been connected so far.

    bool rerouted() const noexcept { return settings.parent || settings.sends; }
  };

  void report(std::string key, std::string_view cause, ErrorCode code = ErrorCode::invalid_argument) {
    problems.push_back(
        {edit_, std::move(key), {code, fmt::format("bus '{}': {}", edits_[edit_].name, cause)}});
  }
  bool exists(Name name) const { return edited_.contains(name) || model_.find(name) != nullptr; }
  bool goes(Name name) const {
    return std::ranges::any_of(edits_,
                               [&](const BusSettings& edit) { return edit.remove && edit.name == name; });
  }

  bool gather() {
    auto count = std::ssize(model_) - std::ranges::count_if(edits_, &BusSettings::remove);
    for (edit_ = 0; edit_ < edits_.size(); ++edit_) {
      const BusSettings& edit = edits_[edit_];
      if (edit.remove) continue;
      const auto [entry, added] = edited_.try_emplace(edit.name);
      const BusSettings earlier = std::exchange(entry->second.settings, edit);
      fill_empty(bus_keys, entry->second.settings, earlier);
      entry->second.last_edit = edit_;
      if (added) order_.emplace_back(edit.name);
      if (!added || model_.find(edit.name) != nullptr) continue;
      if (edit.name != "master" && !edit.parent) entry->second.settings.parent = "master";
      if (++count <= limits::buses && order_.size() <= bus_indices) continue;
      report("name", fmt::format("there is a limit of {} buses", limits::buses), ErrorCode::limit);
      return false;
    }
    return true;
  }

  /// A key's value once the edits are made.
  template <class Value>
  const Value& merged(Name bus, std::optional<Value> BusSettings::* key) const {
    static const Value none;
    if (const auto found = edited_.find(bus); found != edited_.end() && found->second.settings.*key)
      return *(found->second.settings.*key);
    const BusRecord* record = model_.find(bus);
    return record != nullptr && record->settings.*key ? *(record->settings.*key) : none;
  }

  void check_name(std::string key, const std::string& name) {
    if (!exists(name))
      report(std::move(key), fmt::format("there is no bus '{}'", name), ErrorCode::not_found);
  }
  /// Reports a list that is too long, and checks each item of one that is not.
  template <class Item, class Check>
  void check_list(const std::optional<std::vector<Item>>& list, const char* key, std::size_t limit,
                  Check check) {
    if (list && list->size() > limit)
      return report(key, fmt::format("{} has {} entries; the limit is {}", key, list->size(), limit),
                    ErrorCode::limit);
    for (std::size_t i = 0; list && i < list->size(); ++i) check((*list)[i], fmt::format("{}[{}]", key, i));
  }

  void check_removal(const BusSettings& bus) {
    if (std::ranges::count(default_buses(), bus.name, &BusSettings::name) > 0)
      report("remove", "the five default buses cannot be removed");
    if (bus != BusSettings{.name = bus.name, .remove = true})
      report("remove", "a removal takes no other key");
    check_name("name", bus.name);
  }

  void check_values(const BusSettings& bus) {
    if (bus.name.empty()) report("name", "a bus needs a name");
    if (bus.parent && bus.name == "master") report("parent", "the master has no parent");
    if (bus.parent && bus.name != "master") check_name("parent", *bus.parent);
    if (!valid(bus.volume)) report("volume", "the volume is NaN or infinite");
    if (!valid(bus.pitch)) report("pitch", "the pitch is NaN or infinite");
    check_list(
        bus.effects, "effects", limits::effects_per_bus, [&](const Effect& effect, const std::string& key) {
          if (id_of(effect).size() > EffectId::longest)
            report(key + ".id", fmt::format("an effect's id has a limit of {} bytes", EffectId::longest));
          else if (!id_of(effect).empty() && std::ranges::count(*bus.effects, id_of(effect), id_of) > 1)
            report(key + ".id", fmt::format("two effects have the id '{}'", id_of(effect)));
          else if (!valid_effect(effect))
            report(key, "an effect is null or has a value that is NaN or infinite");
          has_custom_ |= is_custom(effect);
        });
    check_list(bus.duck, "duck", limits::buses, [&](const DuckRule& rule, const std::string& key) {
      check_name(key + ".trigger", rule.trigger);
      if (!all_valid(duck_params, rule)) report(key, "a duck rule has a value that is NaN or infinite");
    });
    check_list(bus.sends, "sends", limits::buses, [&](const Send& send, const std::string& key) {
      check_name(key + ".to", send.to);
      if (!all_valid(send_params, send)) report(key + ".gain", "a send's gain is NaN or infinite");
    });
  }

  /// Makes the last edit of a bus the one at fault; failing that, the last edit of any of `others`.
  void blame(Name bus, const std::vector<Name>& others = {}) {
    edit_ = 0;
    for (const Name suspect : edited_.contains(bus) ? std::vector{bus} : others) {
      if (const auto found = edited_.find(suspect); found != edited_.end())
        edit_ = std::max(edit_, found->second.last_edit);
    }
  }
  static std::string spell(const std::vector<Name>& path) {
    std::string text;
    for (const Name bus : path) text.append(text.empty() ? "" : " -> ").append(bus);
    return text;
  }

  /// Calls `act(target, index)` for a bus's routes, with -1 for the one to its parent.
  template <class Act>
  void for_each_route(Name bus, Act act) const {
    if (bus != "master") act(merged(bus, &BusSettings::parent), -1);
    const std::vector<Send>& sends = merged(bus, &BusSettings::sends);
    for (int i = 0; i < std::min<std::ptrdiff_t>(std::ssize(sends), limits::buses); ++i) act(sends[i].to, i);
  }
  /// Adds to `trail` all that `from` feeds, itself included.
  void walk(Name from, Trail& trail) const {
    std::vector<Name> reached;
    if (trail.emplace(from, from).second) reached.push_back(from);
    for (std::size_t done = 0; done < reached.size();) {
      const Name bus = reached[done++];
      const auto reach = [&](Name next, int /*index*/ = 0) {
        if (exists(next) && trail.emplace(next, bus).second) reached.push_back(next);
      };
      const auto found = edited_.find(bus);
      if (found == edited_.end() || !found->second.rerouted()) {
        for_each_route(bus, reach);
      } else {
        std::ranges::for_each(found->second.feeds, reach);
      }
    }
  }
  /// The buses on the walk's way to `to`, both ends included; empty if it never got there.
  static std::vector<Name> path_to(Name to, const Trail& trail) {
    if (!trail.contains(to)) return {};
    std::vector<Name> path{to};
    while (trail.at(path.back()) != path.back()) path.push_back(trail.at(path.back()));
    std::ranges::reverse(path);
    return path;
  }

  /// Connects an edited bus one route at a time, so that a cycle is laid at an edit's door.
  void connect(Name bus) {
    Edited& edited = edited_.at(bus);
    if (!edited.rerouted()) return;
    Trail trail;
    for_each_route(bus, [&](Name to, int index) {
      if (!exists(to)) return;
      walk(to, trail);
      if (!trail.contains(bus)) return edited.feeds.push_back(to);
      std::vector<Name> cycle = path_to(bus, std::exchange(trail, {}));
      cycle.insert(cycle.begin(), bus);
      blame(bus);
      report(index < 0 ? "parent" : fmt::format("sends[{}].to", index), "routing cycle " + spell(cycle));
    });
  }

  /// A rule that was not edited can only break if its trigger lies beyond a route that was.
  void check_duck_rules() {
    Trail beyond;
    for (const Name bus : order_) {
      if (edited_.at(bus).rerouted() && model_.find(bus) != nullptr) walk(bus, beyond);
    }
    for (const Name bus : order_) check_triggers(bus);
    if (beyond.empty()) return;
    for (const BusRecord& bus : model_.records()) {
      const auto threatened = [&](const DuckRule& rule) { return beyond.contains(rule.trigger); };
      if (!bus.removed && std::ranges::any_of(*bus.settings.duck, threatened) &&
          !edited_.contains(bus.settings.name))
        check_triggers(bus.settings.name);
    }
  }

  void check_triggers(Name bus) {
    const std::vector<DuckRule>& rules = merged(bus, &BusSettings::duck);
    Trail trail;
    if (!rules.empty()) walk(bus, trail);
    for (std::size_t i = 0; i < std::min<std::size_t>(rules.size(), limits::buses); ++i) {
      const std::vector<Name> path = path_to(rules[i].trigger, trail);
      if (path.empty() || goes(bus) || goes(rules[i].trigger)) continue;
      blame(bus, path);
      const bool own_rule = edits_[edit_].name == bus && edits_[edit_].duck;
      report(own_rule ? fmt::format("duck[{}].trigger", i) : "name",
             path.size() == 1 ? "a bus cannot duck under itself"
                              : fmt::format("'{}' cannot duck under '{}', which it feeds ({})", bus,
                                            rules[i].trigger, spell(path)));
    }
  }

  void check_custom_effects() {
    std::unordered_map<const CustomEffect*, Name> users;
    const auto check = [&](Name bus) {
      for (const Effect& effect : merged(bus, &BusSettings::effects)) {
        const auto* custom = std::get_if<CustomInsert>(&effect);
        if (custom == nullptr || *custom == nullptr || goes(bus) || users.emplace(custom->get(), bus).second)
          continue;
        blame(bus, {users[custom->get()]});
        report("effects", "a custom effect can stand in only one place at a time");
      }
    };
    for (const BusRecord& bus : model_.records()) {
      if (!bus.removed && !edited_.contains(bus.settings.name)) check(bus.settings.name);
    }
    std::ranges::for_each(order_, check);
  }

  const BusModel& model_;
  std::span<const BusSettings> edits_;
  std::size_t edit_ = 0;
  std::unordered_map<Name, Edited> edited_;
  std::vector<Name> order_;  // Of those, by their first edit.
  bool has_custom_ = false;
};

}  // namespace

std::vector<BusProblem> BusModel::check(std::span<const BusSettings> edits) const {
  return BusChecker(*this, edits).problems;
}

}  // namespace mixtide::detail
