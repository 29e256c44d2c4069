#include "tools/panel/src/live/live_mix.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/src/params/effect_params.hpp"
#include "tools/panel/src/live/game_state.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {

void LiveMix::enforce_holds() {
  std::erase_if(*holds_, [&](const auto& entry) { return !engine_->bus(entry.first); });
  if (holds_->empty()) return overrule_.reset();
  overrule_ = std::make_shared<const Overrule>([holds = holds_, engine = engine_](BusSettings& edit) {
    if (const auto hold = holds->find(edit.name); hold != holds->end()) hold->second.overrule(edit, *engine);
  });
  set_overrule(*engine_, overrule_);
}

void LiveMix::edit_unopposed(const std::function<Result<>()>& edit) {
  overrule_.reset();
  Result<> result = edit();
  enforce_holds();
  or_refuse(std::move(result));
}

void LiveMix::apply(MixUpdate update) {
  if (update.given) restore_customs(*update.given);
  std::map<std::string, Hold> fresh;
  for (const BusSettings& bus : update.after.buses) {
    const Bus live = engine_->bus(bus.name);
    if (!live) continue;
    // One of the game's own, which keeps the game's values.
    if (scene::find_bus(update.before.buses, bus.name) == nullptr)
      update.before.buses.emplace_back(scene::usual_bus(bus.name)).parent = live.settings().parent;
    if (update.cause != Cause::file && !holds_->contains(bus.name))
      fresh.try_emplace(bus.name, *scene::find_bus(update.before.buses, bus.name), live.settings());
  }
  for (const BusSettings& bus : update.before.buses) {
    if (update.cause != Cause::file && scene::find_bus(update.after.buses, bus.name) == nullptr)
      keep_customs(bus.name, {});
  }
  std::vector<std::pair<Voice, std::string>> moving;
  for (const VoiceInfo& voice : update.renames.empty() ? std::vector<VoiceInfo>() : engine_->voices()) {
    if (const std::string* bus = find_entry(update.renames, {"buses", voice.bus}))
      moving.emplace_back(voice.voice, *bus);
  }

  std::vector<std::pair<EntryKey, float>> tried;
  for (const auto& [key, name] : update.renames) {
    if (const auto value = state_value(*engine_, key)) tried.push_back({{key.part, name}, *value});
  }

  edit_unopposed([&]() -> Result<> {
    MixFiles& files = MixFiles::of(*engine_);
    if (!update.given) return files.audition(*engine_, update.before, update.after);
    for (const BusSettings& edit : update.given->buses) {
      if (!engine_->bus(edit.name)) files.adopt(edit.name);
    }
    if (auto applied = engine_->apply({.buses = update.given->buses}); !applied) return applied;
    Mix before = update.before;
    Mix after = update.after;
    before.buses = after.buses = {};
    return files.audition(*engine_, std::move(before), after);
  });

  for (const auto& [voice, bus] : moving) voice.set_bus(bus);
  for (const auto& [key, value] : tried) static_cast<void>(set_state_value(*engine_, key, value));
  holds_->merge(fresh);
  std::erase_if(*holds_, [&](auto& entry) {
    const BusSettings* now = scene::find_bus(update.after.buses, entry.first);
    return now == nullptr && scene::find_bus(update.before.buses, entry.first) != nullptr;
  });
  std::vector<std::string> undone;
  for (auto& [name, hold] : *holds_) {
    const BusSettings* now = scene::find_bus(update.after.buses, name);
    if (now == nullptr) continue;
    hold.follow(*now);
    if (update.cause == Cause::going_back && hold.unchanged()) undone.push_back(name);
  }
  enforce_holds();
  for (const std::string& name : undone) release(name);
}

void LiveMix::release(const std::string& name) {
  std::vector<BusSettings> edits;
  std::erase_if(*holds_, [&](const auto& entry) {
    if (!name.empty() && entry.first != name) return false;
    if (engine_->bus(entry.first)) edits.push_back(entry.second.released(*engine_));
    return true;
  });
  edit_unopposed([&] {
    // What was asked for may name a bus that has gone since. That bus then stays as it is.
    for (BusSettings& edit : edits) static_cast<void>(engine_->apply({.buses = {std::move(edit)}}));
    return Result<>{};
  });
}

void LiveMix::insist() {
  for (const auto& [name, hold] : *holds_) {
    const Bus bus = engine_->bus(name);
    if (!bus) continue;
    const BusSettings live = bus.settings();
    // Made again, the edit is overruled.
    if (hold.held(live, *engine_) != live) static_cast<void>(engine_->apply({.buses = {live}}));
  }
}

void LiveMix::renew_responses(const std::vector<std::string>& files) {
  const auto stale = [&](const Effect& effect) {
    const auto* convolution = std::get_if<Convolution>(&effect);
    return convolution != nullptr && std::ranges::count(files, convolution->file) > 0;
  };
  edit_unopposed([&] {
    for (const Bus& bus : engine_->buses()) {
      std::vector<Effect> chain = bus.settings().effects.value_or(std::vector<Effect>());
      std::vector<Effect> rest = chain;
      // One that stays in its chain keeps its response.
      if (std::erase_if(rest, stale) > 0 && bus.set_effects(rest)) static_cast<void>(bus.set_effects(chain));
    }
    return Result<>{};
  });
}

std::uint64_t LiveMix::number_of(const Effect& effect) {
  const auto* custom = std::get_if<CustomInsert>(&effect);
  if (custom == nullptr)
    return std::hash<const void*>()(identity(std::get<Convolution>(effect).response)) >> 3U;
  std::erase_if(customs_, [](const auto& entry) { return entry.second.expired(); });
  for (const auto& [id, known] : customs_) {
    if (known.lock() == *custom) return id;
  }
  customs_[++last_custom_] = *custom;
  return last_custom_;
}

void LiveMix::add(PlainBuses& plain, BusSettings bus) {
  for (std::size_t place = 0; Effect& effect : *bus.effects) {
    if (lives_in_code(effect)) {
      plain.customs.push_back({plain.buses.size(), place, number_of(effect)});
      effect = Gain{};
    }
    ++place;
  }
  plain.buses.push_back(std::move(bus));
}

PlainBuses LiveMix::buses() {
  PlainBuses plain;
  for (const Bus& bus : engine_->buses()) add(plain, bus.settings());
  return plain;
}

PlainBuses LiveMix::asked() {
  PlainBuses plain;
  for (const auto& entry : *holds_) add(plain, entry.second.released(*engine_));
  return plain;
}

// The page could never put one back.
void LiveMix::keep_customs(const std::string& bus, const std::vector<Effect>& chain) const {
  for (const Effect& effect : engine_->bus(bus).settings().effects.value_or(std::vector<Effect>())) {
    if (!lives_in_code(effect) || std::ranges::count(chain, effect) > 0) continue;
    throw Refusal(Status::refused, fmt::format("bus '{}': only the game can remove a custom effect", bus));
  }
}

void LiveMix::restore_customs(PlainBuses& edits) {
  for (const auto& [bus, place, id] : edits.customs) {
    const auto present =
        engine_->bus(edits.buses[bus].name).settings().effects.value_or(std::vector<Effect>());
    const auto effect = std::ranges::find(present, id, [&](const Effect& each) {
      return lives_in_code(each) ? std::optional(number_of(each)) : std::nullopt;
    });
    if (effect == present.end()) {
      throw Refusal(Status::refused,
                    fmt::format("bus '{}': it has no custom effect {}", edits.buses[bus].name, id));
    }
    edits.buses[bus].effects->at(place) = *effect;
  }
  for (const BusSettings& edit : edits.buses) {
    if (edit.effects || edit.remove) keep_customs(edit.name, edit.effects.value_or(std::vector<Effect>()));
  }
}

}  // namespace mixtide::detail::panel
