// What links and snapshots are doing now, in the game's words.
#include "core/src/control/control.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"

namespace mixtide::detail {
namespace {

/// A target's row, its own value (NaN if it has none), and what stands in for none.
struct OwnNumber {
  Param param;
  double value;
  double none = 0;
};

std::optional<OwnNumber> number_on_bus(const DriveTarget& target, const BusSettings& bus) {
  if (target.kind == DriveTarget::Kind::bus)
    return target.octaves ? OwnNumber{bus_pitch, *bus.pitch} : OwnNumber{bus_volume, *bus.volume};
  std::optional<OwnNumber> found;
  for (const Send& send : *bus.sends) {
    if (send.to == target.said.send)
      found = {std::get<0>(send_params), send.gain + (found ? found->value : 0)};
  }
  if (const int place = find_effect(target.said, *bus.effects); place >= 0) {
    describe((*bus.effects)[place], [&](const auto& kind, const auto& values) {
      for_each_row(kind.params, [&](const auto& param) {
        if (param.key == target.said.key) found = {param, to_number(param.field(values))};
      });
    });
  }
  return found;
}

std::optional<OwnNumber> number_on_voice(const DriveTarget& target, const Control& control,
                                         const Slot& slot) {
  if (target.kind == DriveTarget::Kind::layer) {
    LayerGains* gains = slot.source->layers;
    const LayerGains::Layer* layer = gains != nullptr ? gains->find(target.said.layer) : nullptr;
    if (layer == nullptr) return std::nullopt;
    return OwnNumber{bus_volume, layer->design * slot.layers[layer - gains->layers.data()]};
  }
  std::optional<OwnNumber> found;
  const VoiceValues values = control.spec(slot).design.heard(slot.values);
  with_row(voice_params, target.row, [&](const auto& param) {
    if constexpr (Drivable<decltype(param.field(values))>)
      found = {param, to_number(param.field(values)),
               idle_value(param, control.link.space, control.options.rate)};
  });
  return found;
}

}  // namespace

/// With no causes if the target is not there.
Driven DriveTable::evaluate(const DriveTarget& target, const Slot* slot) const {
  const BusRecord* bus = control_.buses.model().find(target.bus);
  const std::optional<OwnNumber> own = slot != nullptr  ? number_on_voice(target, control_, *slot)
                                       : bus != nullptr ? number_on_bus(target, bus->settings)
                                                        : std::nullopt;
  if (!own) return {};
  VoiceInfo place;
  if (slot != nullptr && target.by_distance && slot->values.position) control_.describe_place(*slot, place);
  const auto value = [&](int input) {
    if (input == distance_input) return place.distance.value_or(0.0f);
    for (const OwnValue& each :
         slot != nullptr ? std::span(slot->own).first(slot->own_count) : std::span<const OwnValue>()) {
      if (each.input == input && !std::isnan(each.value)) return each.value;
    }
    return control_.link.inputs[input].value.get();
  };
  Driven driven{target.said, target.multiplies};
  const Drive drive = target.evaluate(
      value, [&](int input) { return control_.link.inputs[input].raised.get(); },
      [&](int input, bool snapshot, float gives) {
        driven.causes.push_back(
            {input == distance_input ? std::string(distance_parameter) : inputs_[input].name, snapshot,
             value(input), gives});
      });
  from_number(own->value, driven.set);
  driven.heard = drive.of(own->param, driven.set, own->none);
  return driven;
}

std::vector<Driven> DriveTable::driven() const {
  std::vector<Driven> all;
  for (std::size_t i = 0; program_ && i < program_->buses.size(); ++i) {
    if (Driven each = evaluate(program_->buses[i], nullptr); !each.causes.empty())
      all.push_back(std::move(each));
  }
  return all;
}

std::vector<Driven> DriveTable::driven(const Slot& slot) const {
  std::vector<Driven> all;
  if (!program_ || slot.sound.get() == nullptr) return all;
  const auto sound =
      std::ranges::lower_bound(program_->sounds, slot.sound->name, {},
                               [](const DriveProgram::Sound& each) { return Sound::name_of(each.sound); });
  if (sound == program_->sounds.end() || sound->sound != slot.sound.get()) return all;
  for (const DriveTarget& target : sound->targets) {
    if (Driven each = evaluate(target, &slot); !each.causes.empty()) all.push_back(std::move(each));
  }
  return all;
}

void Control::describe_drives(const Slot& slot, VoiceInfo& info) const {
  for (std::size_t i = 0; slot.source->layers != nullptr && i < slot.source->layers->layers.size(); ++i) {
    const LayerGains::Layer& layer = slot.source->layers->layers[i];
    info.layers.push_back({layer.name, layer.design * slot.layers[i]});
  }
  for (const Driven& each : drives.driven(slot)) {
    if (!each.multiplies) continue;
    const auto layer = std::ranges::find(info.layers, each.target.layer, &VoiceInfo::Layer::name);
    float& factor = layer != info.layers.end()    ? layer->driven
                    : each.target.key == "volume" ? info.driven_volume
                                                  : info.driven_pitch;
    for (const Driven::Cause& cause : each.causes) factor *= cause.value;
  }
  for (const BusRecord* bus = buses.model().find(slot.bus); bus != nullptr;
       bus = buses.model().find(bus->parent))
    info.driven_pitch *= drives.pitch_of(*bus);
}

float DriveTable::pitch_of(const BusRecord& bus) const {
  for (std::size_t i = 0; program_ && i < program_->buses.size(); ++i) {
    const DriveTarget& target = program_->buses[i];
    if (target.bus == bus.id && target.kind == DriveTarget::Kind::bus && target.octaves)
      return evaluate(target, nullptr).heard.value_or(1);
  }
  return *bus.settings.pitch;
}

}  // namespace mixtide::detail
