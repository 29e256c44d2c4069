#include "core/src/internal/readings.hpp"

#include "core/src/control/control.hpp"

namespace mixtide::detail {

std::optional<float> gliding_input(Mixer& mixer, std::string_view name, bool snapshot) {
  if (!(snapshot ? mixer.snapshot(name) : mixer.parameter(name))) return std::nullopt;
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  return control.link.inputs[*control.drives.find(name, snapshot)].value.get();
}

Pace pace_of(Mixer& mixer, const Voice& voice) {
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  const Slot* slot = control.voices.find(voice.id());
  if (slot == nullptr) return {};
  const Progress way = control.link.progress[slot_of(slot->id)].get();
  // No count of seeks is this, so the first real reading is not held to it.
  if (way.clock <= slot->born || slot->source->load_state() == LoadState::loading)
    return {.place = slot->seek.seconds, .seeks = UINT32_MAX};
  const double rate = control.options.rate, own_rate = slot->source->format.rate;
  return {.place = way.frame / own_rate,
          .speed = way.speed * rate / own_rate,
          .since = static_cast<double>(control.link.handed.get() - mixer.latency() - way.clock) / rate,
          .floor = way.floor / own_rate,
          .stands = way.stands != 0,
          .seeks = way.seeks};
}

}  // namespace mixtide::detail
