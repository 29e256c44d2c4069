#include "core/src/control/buses/bus_table.hpp"

#include <algorithm>

#include "core/src/control/control.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"

namespace mixtide::detail {

void add_change(BusEdit& edit, BusChange change) {
  const auto earlier = std::ranges::find_if(edit.changes, [&](const BusChange& each) {
    return each.said.name == change.said.name && each.removes == change.removes;
  });
  if (earlier == edit.changes.end()) return edit.changes.push_back(std::move(change));
  const auto keep = [&](auto... keys) {
    ((change.*keys = change.*keys ? change.*keys : *earlier.*keys), ...);
  };
  keep(&BusChange::creates, &BusChange::parent, &BusChange::volume, &BusChange::pitch, &BusChange::muted,
       &BusChange::chain, &BusChange::ducks, &BusChange::sends, &BusChange::cleared, &BusChange::bytes);
  fill_empty(bus_keys, change.said, earlier->said);
  *earlier = std::move(change);
}

BusTable::BusTable(Control& control) : control_(control), factory_(control.link.size, control.library) {}

const BusModel& BusTable::view() {
  return pending_.empty() || !control_.timeline.books() ? now_ : plan(control_.timeline.frame());
}

const BusRecord* BusTable::find(BusId id) {
  return now_.has_had(id) || pending_.empty() ? now_.find(id) : plan(endless).find(id);
}

std::string BusTable::name_of(BusId id) const {
  return tenants_[index_of(id)].id == id ? tenants_[index_of(id)].name : "";
}

/// An id for a new bus; 0 if every index is in use.
BusId BusTable::claim(const BusModel& model, const std::string& name) {
  // A dated edit that makes the same bus has given it an id, which dated plays may be using.
  for (Tenant& tenant : std::span(tenants_).first(pending_.empty() ? 0 : bus_indices)) {
    if (tenant.plans == 0 || tenant.name != name || model.has_had(tenant.id)) continue;
    ++tenant.plans;
    return tenant.id;
  }
  for (int index = 0; index < bus_indices; ++index) {
    Tenant& tenant = tenants_[index];
    if (tenant.plans > 0 || now_.find(tenant.id) != nullptr) continue;
    const BusId last = index < std::ssize(now_.records()) ? now_.records()[index].id : no_bus;
    if (control_.link.buses[index].gone.load(std::memory_order_acquire) != last) continue;
    if (tenant.id == no_bus) control_.renderer.add_bus(index);
    // The count skips the value that would make an id of 0.
    claims_ = claims_ % (UINT32_MAX / bus_indices) + 1;
    tenant = {make_bus_id(claims_, index), name, 1};
    return tenant.id;
  }
  return no_bus;
}

void BusTable::release(const BusEdit& edit) {
  for (const BusChange& change : edit.changes) {
    if (change.creates) --tenants_[index_of(change.bus)].plans;
  }
}

/// Says in numbers what `change.said` does, but for its effects.
template <class IdOf>
void BusTable::resolve(BusChange& change, IdOf id_of) const {
  const BusSettings& said = change.said;
  change.bus = id_of(said.name);
  change.volume = said.volume;
  change.pitch = said.pitch;
  change.muted = said.muted;
  if (said.parent) change.parent = id_of(*said.parent);
  if (said.sends) {
    change.sends.emplace();
    for (const Send& send : *said.sends) change.sends->push_back({id_of(send.to), send.gain});
  }
  if (said.duck) {
    const auto ducks = std::make_shared<DuckRules>();
    for (const DuckRule& rule : *said.duck)
      ducks->rules.push_back({id_of(rule.trigger), rule, {control_.options.rate, rule}});
    change.ducks = ducks;
  }
}

Result<> BusTable::edit(std::span<const BusSettings> edits, int ramp, std::uint32_t inherited, bool afresh) {
  control_.loans.free_returned();
  const bool dated = control_.timeline.books();
  BusModel& model = dated ? plan(control_.timeline.frame()) : now_;
  if (const auto problems = model.check(edits); !problems.empty()) return problems.front().error;

  auto edit = std::make_shared<BusEdit>();
  edit->ramp = ramp;
  for (const BusSettings& each : edits)
    add_change(*edit, {.removes = each.remove,
                       .inherited = dated ? inherited : 0,
                       .said = clamped_edit(each),
                       .cleared = afresh});
  for (BusChange& change : edit->changes) {
    if (!change.said.effects) continue;
    if (auto made = factory_.make_chain(change, model.find(change.said.name)); !made) return made;
  }
  NameMap<BusId> made;
  for (BusChange& change : edit->changes) {
    if (change.removes || model.find(change.said.name) != nullptr) continue;
    change.bus = claim(model, change.said.name);
    if (change.bus == no_bus && control_.outbox.drain()) change.bus = claim(model, change.said.name);
    if (change.bus == no_bus) {
      release(*edit);
      return Error(ErrorCode::limit,
                   "bus '" + change.said.name + "': too many removed buses are still fading out");
    }
    change.creates = true;
    made.emplace(change.said.name, change.bus);
  }
  for (BusChange& change : edit->changes) {
    resolve(change, [&](const std::string& name) {
      const BusRecord* bus = model.find(name);
      return bus != nullptr ? bus->id : made.at(name);
    });
  }
  dated ? book(edit) : (disturb(), post(std::move(edit)));
  return {};
}

/// Makes an edit now.
void BusTable::post(std::shared_ptr<BusEdit> edit) {
  const Outbox::Hold hold(control_.outbox);
  std::vector<BusChange> changes = edit->changes;
  release(*edit);
  control_.outbox.post(std::move(edit));
  lay(now_, std::move(changes));
}

/// The changes must fit the model.
void BusTable::lay(BusModel& model, std::vector<BusChange> changes) {
  std::vector<BusSettings> said;
  for (BusChange& change : changes) {
    if (change.creates && model.find(change.bus) == nullptr) model.add(change.said.name, change.bus);
    if (change.inherited != 0) inherit(change, *model.find(change.bus)->settings.effects);
    if (change.said.effects) model.find(change.bus)->inserts = change.chain->inserts;
    said.push_back(change.said);
  }
  model.merge(said);
  for (const BusChange& change : changes) {
    if (!change.removes || &model != &now_) continue;
    const BusId heir = now_.home(change.bus);
    control_.rehome(change.bus, heir);
    control_.sounds.rehome(change.said.name, name_of(heir));
    control_.drives.forget_bus(change.said.name);
  }
}

/// A change that gives a bus what it has now, for the routes and effects among `keys`.
BusChange BusTable::restate(const BusRecord& bus, const BusSettings& keys) {
  BusChange change{.said = {.name = bus.settings.name}};
  for_each_row(bus_keys, [&](const auto& key) {
    if (key.field(keys)) key.field(change.said) = key.field(bus.settings);
  });
  change.said.volume.reset();
  change.said.pitch.reset();
  change.said.muted.reset();
  if (change.said.effects) static_cast<void>(factory_.make_chain(change, &bus));
  resolve(change, [&](const std::string& name) { return now_.find(name)->id; });
  return change;
}

std::shared_ptr<BusEdit> BusTable::restate_effects(const BusRecord& bus, int ramp) {
  auto edit = std::make_shared<BusEdit>();
  edit->ramp = ramp;
  edit->changes.push_back(restate(bus, {.effects = std::vector<Effect>{}}));
  return edit;
}

void BusTable::make(const Command& command, bool dated) {
  if (command.op == Op::edit) return make_edit(command, dated);
  if (command.target == no_bus) {
    for (const BusRecord& bus : now_.records()) {
      if (bus.paused) make({command.op, bus.id, 0, command.ramp, command.low}, dated);
    }
    return;
  }
  BusRecord* bus = now_.find(command.target);
  if (bus == nullptr) return;
  if (command.op == Op::bus_volume) bus->settings.volume = command.payload<float>();
  if (command.op == Op::bus_pitch) bus->settings.pitch = command.payload<float>();
  if (command.op == Op::bus_mute) bus->settings.muted = command.payload<bool>();
  if (command.op == Op::bus_pause) bus->paused = command.payload<bool>();
  if (command.op == Op::effect_value) {
    const auto [insert, number] = command.payload<EffectValue>();
    const auto place = std::ranges::find(bus->inserts, insert, &Insert::id) - bus->inserts.begin();
    if (place < std::ssize(bus->inserts))
      set_number((*bus->settings.effects)[place], static_cast<int>(command.generation), number);
  }
  control_.send(command, dated);
}

}  // namespace mixtide::detail
