#include "tools/panel/src/document/document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/src/internal/paths.hpp"
#include "tools/panel/src/document/soundness.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {

Document::Document(const std::filesystem::path& file, std::optional<Entries> loaded, Hear hear)
    : disk_(file, loaded.has_value()), hear_(std::move(hear)) {
  disk_.read();
  if (!loaded && disk_.latest()) loaded = disk_.latest()->entries;
  entries_ = loaded ? *std::move(loaded) : or_refuse(scene::entries_of(scene::completed({})));
  base_ = std::make_shared<const Version>(Version{.entries = entries_});
}

std::vector<std::string> Document::bus_order() const {
  std::vector<std::string> names;
  if (!base_->text) return names;
  for (const BusSettings& bus : base_->text->mix().buses) {
    const std::string* given = find_entry(renames_, {"buses", bus.name});
    names.push_back(given != nullptr ? *given : bus.name);
  }
  return names;
}

Change Document::commit(Entries next, const Renames& renames, Cause cause) {
  Change change = difference(entries_, next, renames);
  Renames all = chained(renames_, renames);
  std::optional<scene::MixDocument> text;
  if (!only_tunes(change)) text = or_refuse(written(*base_, next, all));
  hear_({change, next, text ? &*text : nullptr, cause});
  entries_ = std::move(next);
  renames_ = entries_ == base_->entries ? Renames{} : std::move(all);
  for (Conflict& conflict : conflicts_) {
    for (Entries* side : {&conflict.take_theirs.before, &conflict.take_theirs.after})
      *side = scene::renamed(*side, renames);
  }
  keep_conflicts({});
  return change;
}

// An old conflict stays, with the value that is ours now, for as long as there is something to choose.
void Document::keep_conflicts(std::vector<Conflict> found) {
  for (Conflict& old : conflicts_) {
    if (std::ranges::count(found, old.place, &Conflict::place) > 0) continue;
    std::vector<Conflict> clashes;
    if (changed(entries_, old.take_theirs, &clashes) == entries_) continue;
    if (clashes.size() == 1) old.ours = clashes[0].theirs;
    found.push_back(std::move(old));
  }
  conflicts_ = unsaved() ? std::move(found) : std::vector<Conflict>();
}

void Document::edit(Entries next, const Renames& renames, const std::string& gesture, Cause cause) {
  const bool joins = !gesture.empty() && gesture == gesture_;
  const Entries start = joins ? changed(entries_, undo_.back()) : entries_;
  if (commit(std::move(next), renames, cause).empty()) return;
  if (joins) undo_.pop_back();
  redo_.clear();
  gesture_.clear();
  // A drag that has come back to where it began is no step.
  if (start == entries_) return;
  undo_.push_back(difference(entries_, start, Change::inverse(renames)));
  gesture_ = gesture;
}

void Document::step(std::vector<Change>& from, std::vector<Change>& to) {
  if (from.empty()) throw Refusal(Status::refused, &from == &undo_ ? "nothing to undo" : "nothing to redo");
  gesture_.clear();
  try {
    const Change made =
        commit(changed(entries_, from.back()), possible(from.back().renames, entries_), Cause::going_back);
    if (!made.empty()) to.push_back(made.inverse());
  } catch (const Refusal& refusal) {
    if (refusal.status == Status::unavailable) throw;
    // It would stand in the way of all earlier steps.
    from.pop_back();
    throw Refusal(refusal.status,
                  fmt::format("that step no longer fits, and is skipped: {}", refusal.what()));
  }
  from.pop_back();
}

Document::Merge Document::merge(const Change& ours, const Entries& theirs, const Version& base,
                                const Renames& earlier) const {
  Merge result{{}, possible(ours.renames, theirs)};
  result.entries = changed(theirs, ours, &result.conflicts);
  const auto check = [&](const Entries& entries) {
    return written(base, entries, chained(earlier, result.renames));
  };
  const auto together = check(result.entries);
  if (together) return result;
  // Each side is sound alone, but one has removed what the other has come to use, or they make a cycle.
  const auto sound = [&](const Entries& entries) { return static_cast<bool>(check(entries)); };
  const Entries other = nearest_sound(scene::renamed(theirs, result.renames), result.entries, sound);
  result.entries = nearest_sound(&theirs == &entries_ ? other : entries_, result.entries, sound);
  Change take = difference(result.entries, other);
  if (take.empty()) return result;
  Conflict conflict;
  for (const EntryKey& key : take.keys()) {
    const auto add = [&](std::string& text, const Entries& side) {
      const std::string* value = find_entry(side, key);
      text += fmt::format("{}{}: {}", text.empty() ? "" : "\n", place_of(key),
                          value != nullptr ? *value : "absent");
    };
    conflict.place += (conflict.place.empty() ? "" : ", ") + place_of(key);
    add(conflict.ours, take.before);
    add(conflict.theirs, take.after);
  }
  // Choosing for the whole settles the conflicts inside it.
  std::erase_if(result.conflicts, [&](const Conflict& inner) {
    const EntryKey key = inner.take_theirs.keys().at(0);
    return take.before.contains(key) || take.after.contains(key);
  });
  conflict.take_theirs = std::move(take);
  result.conflicts.push_back(std::move(conflict));
  return result;
}

void Document::reload() {
  if (!behind()) return;
  const std::shared_ptr<const Version> latest = disk_.latest();
  Merge merged = merge(edits(), latest->entries, *latest, {});
  const auto text = or_refuse(written(*latest, merged.entries, merged.renames));
  hear_({difference(entries_, merged.entries), merged.entries, &*text, Cause::file});
  base_ = latest;
  entries_ = std::move(merged.entries);
  renames_ = std::move(merged.renames);
  gesture_.clear();
  keep_conflicts(std::move(merged.conflicts));
}

void Document::resolve(const std::string& place, bool take_theirs) {
  const auto found = std::ranges::find(conflicts_, place, &Conflict::place);
  if (found == conflicts_.end()) throw Refusal(Status::not_found, "there is no conflict at " + place);
  if (const Change take = found->take_theirs; take_theirs) {
    const bool removes = take.after.empty() && take.before.size() == 1 && entries_.contains(take.keys()[0]);
    edit(removes ? scene::without(entries_, take.keys()[0]) : changed(entries_, take));
  }
  std::erase_if(conflicts_, [&](const Conflict& conflict) { return conflict.place == place; });
}

void Document::restore(const Change& edits) {
  Merge merged = merge(edits, entries_, *base_, renames_);
  edit(std::move(merged.entries), merged.renames);
  keep_conflicts(std::move(merged.conflicts));
}

void Document::revert() {
  edit(base_->entries, possible(Change::inverse(renames_), entries_), {}, Cause::going_back);
}

void Document::save() {
  const auto refuse = [&](Status status, const std::string& cause) {
    return Refusal(status, fmt::format("{}: not saved: {}", text_of(disk_.file()), cause));
  };
  if (!disk_.problem().empty()) throw Refusal(Status::refused, "not saved: " + disk_.problem());
  std::string clashes;
  for (const Conflict& each : conflicts_)
    clashes += fmt::format("{} is {} here, but now {} in the file; ", each.place, each.ours, each.theirs);
  if (!clashes.empty()) throw refuse(Status::conflict, clashes + "choose, and save again");
  auto text = or_refuse(written(*base_, entries_, renames_));
  if (const auto saved = text->save(); !saved) throw refuse(Status::refused, saved.error().message());
  Entries now = or_refuse(text->entries());
  disk_.read();
  base_ = disk_.latest();
  if (!base_->text->same_text(*text))
    base_ = std::make_shared<const Version>(Version{std::move(text), std::move(now)});
  entries_ = base_->entries;
  renames_.clear();
  gesture_.clear();
}

}  // namespace mixtide::detail::panel
