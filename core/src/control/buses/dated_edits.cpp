// Bus edits on the timeline. Each is checked against the buses as they are planned to be on its frame. If the
// plan is disturbed before then, it is checked again when it is made, and the renderer is told the outcome.
#include <algorithm>

#include "core/src/control/control.hpp"

namespace mixtide::detail {
namespace {

/// What still fits `model` of an edit. Gives the first reason for leaving something out, if it has any.
std::optional<Error> fit(std::vector<BusChange>& changes, const BusModel& model) {
  const auto made_here = [&](BusId bus) {
    return std::ranges::any_of(changes,
                               [&](const BusChange& change) { return change.creates && change.bus == bus; });
  };
  for (BusChange& change : changes) {
    const BusRecord* bus = model.find(change.said.name);
    if (bus != nullptr ? bus->id != change.bus : model.has_had(change.bus) || !made_here(change.bus))
      change.bus = no_bus;
  }
  std::erase_if(changes, [](const BusChange& change) { return change.bus == no_bus; });

  for (std::optional<Error> first;;) {
    std::vector<BusSettings> said(changes.size());
    std::ranges::transform(changes, said.begin(), &BusChange::said);
    const std::vector<BusProblem> problems = model.check(said);
    if (problems.empty()) return first;
    if (!first) first = problems.front().error;
    BusSettings& culprit = changes[problems.front().edit].said;
    const BusSettings bare{.name = culprit.name,
                           .volume = culprit.volume,
                           .muted = culprit.muted,
                           .remove = culprit.remove,
                           .pitch = culprit.pitch};
    if (std::exchange(culprit, bare) == bare)
      changes.erase(changes.begin() + static_cast<std::ptrdiff_t>(problems.front().edit));
  }
}

}  // namespace

void BusTable::disturb() noexcept {
  ++epoch_;
  planned_.reset();
}

BusModel& BusTable::plan(Frames frame) {
  if (!planned_ || frame < planned_to_.first) {
    planned_ = now_;
    planned_to_ = {-1, 0};
  }
  for (auto next = pending_.upper_bound(planned_to_); next != pending_.end() && next->first.first <= frame;
       ++next) {
    std::vector<BusChange> changes = next->second.edit->changes;
    if (next->second.epoch != epoch_) fit(changes, *planned_);
    lay(*planned_, std::move(changes));
    planned_to_ = next->first;
  }
  return *planned_;
}

void BusTable::book(const std::shared_ptr<BusEdit>& edit) {
  const Frames frame = control_.timeline.frame();
  if (!pending_.empty() && pending_.rbegin()->first.first > frame) disturb();
  const Command command = control_.loans.lend(edit, false);
  pending_.emplace(Key{frame, edit->serial}, Pending{edit, epoch_});
  dates_.emplace(edit->serial, frame);
  control_.timeline.book(command);
}

BusTable::Pending BusTable::take_pending(const Command& command) {
  const Key key{dates_.extract(command.generation).mapped(), command.generation};
  if (key != pending_.begin()->first) disturb();
  if (key > planned_to_) planned_.reset();
  return std::move(pending_.extract(key).mapped());
}

void BusTable::unmake(const Command& command) {
  const std::shared_ptr<BusEdit> edit = take_pending(command).edit;
  disturb();
  release(*edit);
  control_.loans.recall(*edit);
  for (const BusChange& change : edit->changes) {
    if (!change.creates || tenants_[index_of(change.bus)].plans > 0 || now_.has_had(change.bus)) continue;
    const BusId parent = change.parent.value_or(master_bus);
    const BusId heir = now_.has_had(parent) ? now_.home(parent) : master_bus;
    control_.rehome(change.bus, heir);
    if (now_.find(change.said.name) == nullptr) control_.sounds.rehome(change.said.name, name_of(heir));
  }
}

void BusTable::make_edit(const Command& command, bool dated) {
  const auto [edit, epoch] = take_pending(command);
  if (!dated) {
    control_.loans.recall(*edit);
    // In the queue it may be merged with others, so it cannot leave its values to the renderer.
    for (BusChange& change : edit->changes) {
      const BusRecord* bus = now_.find(change.bus);
      if (change.inherited == 0 || bus == nullptr) continue;
      inherit(change, *bus->settings.effects);
      change.inherited = 0;
      change.chain = change.said.effects
                         ? std::make_shared<Chain>(Chain{{}, change.chain->inserts, *change.said.effects})
                         : nullptr;
    }
  }
  // Behind a backlog, the renderer has made this edit ahead of others that the game made first.
  const bool disturbed = epoch != epoch_ || (dated && control_.outbox.backlogged());
  if (!disturbed && !dated) return post(edit);
  release(*edit);
  if (!disturbed) return lay(now_, edit->changes);

  std::vector<BusChange> changes = edit->changes;
  // Not a whole copy, since the renderer may be handing this parcel back.
  const auto made = std::make_shared<BusEdit>(BusEdit{{}, changes, edit->ramp, edit->serial});
  if (const std::optional<Error> clash = fit(changes, now_)) {
    const std::string message =
        "part of a dated edit was dropped, as the buses had changed since: " + clash->message();
    control_.warn(message);
    if (control_.journal) control_.journal->note_gap(control_.clock(), message);
    // A capture that told of the part that was dropped would not open.
    for (BusChange& change : made->changes) {
      const auto fitted = std::ranges::find(changes, change.bus, &BusChange::bus);
      if (fitted != changes.end()) change.said = fitted->said;
    }
    if (control_.journal && dated) control_.journal->note_edit(*made);
  }
  const Outbox::Hold hold(control_.outbox);
  if (!dated) control_.outbox.post(made);
  lay(now_, changes);
  const auto outcome = std::make_shared<BusEdit>();
  for (const BusChange& change : edit->changes) {
    if (const BusRecord* bus = now_.find(change.bus)) {
      outcome->changes.push_back(restate(*bus, change.said));
    } else if (change.creates && !now_.has_had(change.bus)) {
      // Only the renderer has made this one. It takes a name that no bus can have on its way out.
      now_.add("", change.bus);
      outcome->changes.push_back({.bus = change.bus, .removes = true, .said = {.remove = true}});
      lay(now_, {outcome->changes.back()});
    }
  }
  control_.outbox.post(outcome);
}

}  // namespace mixtide::detail
