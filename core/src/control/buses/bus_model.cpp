#include "core/src/internal/bus_model.hpp"

#include <algorithm>

#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"

namespace mixtide::detail {
namespace {

BusSettings new_bus(const std::string& name, float volume = 1) {
  BusSettings bus{name, std::nullopt, volume, false};
  if (name != "master") bus.parent = "master";
  bus.effects.emplace();
  bus.duck.emplace();
  bus.sends.emplace();
  bus.pitch = 1.0f;
  return bus;
}

template <class Item>
std::span<Item> items_of(std::optional<std::vector<Item>>& list) noexcept {
  return list ? std::span(*list) : std::span<Item>();
}

}  // namespace

std::vector<BusSettings> default_buses() {
  return {new_bus("master"), new_bus("music", 0.8f), new_bus("sfx"), new_bus("ui"), new_bus("voice")};
}

BusSettings clamped_edit(BusSettings edit) {
  edit.volume = clamped(bus_volume, edit.volume);
  edit.pitch = clamped(bus_pitch, edit.pitch);
  for (Effect& effect : items_of(edit.effects)) effect = clamped_effect(std::move(effect));
  for (DuckRule& rule : items_of(edit.duck)) clamp_all(duck_params, rule);
  for (Send& send : items_of(edit.sends)) clamp_all(send_params, send);
  return edit;
}

BusModel::BusModel(std::span<const BusSettings> edits) {
  merge(default_buses());
  merge(edits);
}

void BusModel::add(const std::string& name, BusId id) {
  if (index_of(id) >= std::ssize(records_)) records_.resize(index_of(id) + 1);
  records_[index_of(id)] = {.id = id,
                            .removed = false,
                            .parent = id == master_bus ? no_bus : master_bus,
                            .settings = new_bus(name),
                            .birth = ++births_};
  index_.emplace(name, index_of(id));
}

void BusModel::merge(std::span<const BusSettings> edits) {
  for (const BusSettings& edit : edits) {
    if (edit.remove || find(edit.name) != nullptr) continue;
    const auto index = std::ranges::find(records_, true, &BusRecord::removed) - records_.begin();
    if (index < bus_indices)
      add(edit.name, make_bus_id(static_cast<std::uint32_t>(births_ + 1), static_cast<int>(index)));
  }
  for (const BusSettings& given : edits) {
    const auto found = index_.find(given.name);
    if (given.remove || found == index_.end()) continue;
    BusRecord& bus = records_[found->second];
    BusSettings edit = clamped_edit(given);
    if (bus.id == master_bus) edit.parent.reset();
    if (const BusRecord* parent = edit.parent ? find(*edit.parent) : nullptr) bus.parent = parent->id;
    for_each_row(bus_keys, [&](const auto& key) {
      if (key.field(edit)) key.field(bus.settings) = std::move(key.field(edit));
    });
  }
  for (const BusSettings& edit : edits) {
    const auto found = index_.find(edit.name);
    if (edit.remove && found != index_.end()) remove(records_[found->second]);
  }
}

void BusModel::remove(BusRecord& bus) {
  const std::string& name = bus.settings.name;
  index_.erase(name);
  for (BusRecord& other : records_) {
    if (other.removed) continue;
    if (other.parent == bus.id) {
      other.parent = bus.parent;
      other.settings.parent = bus.settings.parent;
    }
    std::erase_if(*other.settings.duck, [&](const DuckRule& rule) { return rule.trigger == name; });
    std::erase_if(*other.settings.sends, [&](const Send& send) { return send.to == name; });
  }
  bus = {.id = bus.id, .parent = bus.parent, .settings = {.name = name}};
}

BusId BusModel::home(BusId id) const noexcept {
  if (!has_had(id)) return id;
  const BusRecord* bus = recall(id);
  while (bus != nullptr && bus->removed) bus = recall(bus->parent);
  return bus != nullptr ? bus->id : master_bus;
}

bool BusModel::under(BusId bus, BusId top) const noexcept {
  const BusRecord* record = find(bus);
  while (record != nullptr && record->id != top) record = find(record->parent);
  return record != nullptr || top == master_bus;
}

bool BusModel::holds(BusId bus) const noexcept {
  const BusRecord* record = find(bus);
  while (record != nullptr && !record->paused) record = find(record->parent);
  return record != nullptr;
}

std::vector<const BusRecord*> BusModel::buses() const {
  std::vector<const BusRecord*> all;
  for (const BusRecord& bus : records_) {
    if (!bus.removed) all.push_back(&bus);
  }
  std::ranges::sort(all, {}, &BusRecord::birth);
  return all;
}

std::vector<BusSettings> BusModel::settings() const {
  std::vector<BusSettings> all;
  for (const BusRecord* bus : buses()) all.push_back(bus->settings);
  return all;
}

}  // namespace mixtide::detail
