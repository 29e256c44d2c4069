// A bus's verbs.
#include "core/src/control/control.hpp"

namespace mixtide {
namespace {

using detail::Control;
using detail::Slot;

/// Runs `act` on a real bus, and passes a failure on to the log, since games seldom look.
template <class Act>
Result<> attempt(Control* control, int index, Act act) {
  if (control == nullptr) return Error(ErrorCode::not_found, "the bus handle is empty");
  const auto lock = control->lock();
  Result<> result =
      index < 0 ? Error(ErrorCode::not_found, "an edit was made to a bus that does not exist") : act();
  if (!result) control->warn(result.error().message());
  return result;
}

Result<> edit(Control* control, int index, BusSettings settings, Over over) {
  return attempt(control, index, [&] {
    settings.name = control->buses.settings()[index].name;
    return control->edit_buses({&settings, 1}, over);
  });
}

/// Runs `act` on a real bus; for an empty handle it gives a blank value.
template <class Act>
auto with_bus(Control* control, int index, Act act) -> decltype(act()) {
  if (control == nullptr || index < 0) return decltype(act())();
  const auto lock = control->lock();
  return act();
}

void set_paused(Control* control, int index, bool paused, Over over) {
  with_bus(control, index, [&] {
    control->buses.set_paused(index, paused);
    control->for_each_voice([&](Slot& slot) { control->sync_pause(slot, control->ramp(over)); });
  });
}

}  // namespace

std::string Bus::name() const {
  return with_bus(control_, index_, [&] { return control_->buses.settings()[index_].name; });
}

BusSettings Bus::settings() const {
  return with_bus(control_, index_, [&] { return control_->buses.settings()[index_]; });
}

float Bus::volume() const {
  return with_bus(control_, index_, [&] { return *control_->buses.settings()[index_].volume; });
}

bool Bus::muted() const {
  return with_bus(control_, index_, [&] { return *control_->buses.settings()[index_].muted; });
}

bool Bus::paused() const {
  return with_bus(control_, index_, [&] { return control_->buses.paused(index_); });
}

BusMeter Bus::meter() const {
  if (!*this) return {};
  const detail::BusStatus& status = control_->link.buses[index_];
  return {status.peak.get(), status.rms.get(), status.duck_gain.get(), status.reduction_db.get()};
}

Result<> Bus::set_volume(float volume, Over over) const {
  if (!*this || !detail::finite(volume, over)) return edit(control_, index_, {.volume = volume}, over);
  with_bus(control_, index_,
           [&] { control_->buses.set_volume(index_, detail::clamp_gain(volume), control_->ramp(over)); });
  return {};
}

Result<> Bus::set_muted(bool muted, Over over) const {
  if (!*this || !detail::finite(over)) return edit(control_, index_, {.muted = muted}, over);
  with_bus(control_, index_, [&] { control_->buses.set_muted(index_, muted, control_->ramp(over)); });
  return {};
}

Result<> Bus::set_effects(std::vector<Effect> effects, Over over) const {
  return edit(control_, index_, {.effects = std::move(effects)}, over);
}

Result<> Bus::set_ducking(const DuckRule& rule) const {
  return set_duck_rules({rule});
}

Result<> Bus::set_duck_rules(std::vector<DuckRule> rules) const {
  return edit(control_, index_, {.duck = std::move(rules)}, {});
}

Result<> Bus::set_sends(std::vector<Send> sends, Over over) const {
  return edit(control_, index_, {.sends = std::move(sends)}, over);
}

Result<> Bus::set_parent(std::string parent, Over over) const {
  return edit(control_, index_, {.parent = std::move(parent)}, over);
}

void Bus::stop(Over over) const {
  with_bus(control_, index_, [&] {
    control_->for_each_voice([&](Slot& slot) {
      if (!control_->buses.under(slot.bus, index_)) return;
      control_->stop(slot, {Outcome::stopped, Reason::requested}, control_->ramp(over));
    });
  });
}

void Bus::pause(Over over) const {
  set_paused(control_, index_, true, over);
}

void Bus::resume(Over over) const {
  set_paused(control_, index_, false, over);
}

void Bus::clear() const {
  with_bus(control_, index_, [&] {
    stop();
    control_->buses.drop_tails(index_);
  });
}

}  // namespace mixtide
