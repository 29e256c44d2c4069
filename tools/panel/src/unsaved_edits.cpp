#include "tools/panel/src/unsaved_edits.hpp"

#include <algorithm>

#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

Mix buses_of(Engine& engine) {
  Mix mix;
  for (const Bus& bus : engine.buses()) mix.buses.push_back(bus.settings());
  return scene::completed(std::move(mix));
}

}  // namespace

scene::MixChange& UnsavedEdits::change_to(const MixFiles& files, const std::filesystem::path& file) {
  if (changes_.contains(file)) return changes_[file];
  const Mix* held = files.held(file);
  const Result<Scene> read = held != nullptr ? Scene{.mix = {held->buses}} : read_scene(file);
  const Mix start = scene::completed({read ? read->mix.buses : std::vector<BusSettings>()});
  using enum scene::MixChange::IfAbsent;
  return changes_[file] = {file, start, start, read ? refuse : write_change};
}

void UnsavedEdits::catch_up(const MixFiles& files, const std::filesystem::path& file) {
  // What a reload has changed is what is heard, so it replaces an edit of the same value.
  for (auto& [name, change] : changes_) {
    if (files.held(name) == nullptr) continue;
    Mix held = scene::completed({files.held(name)->buses});
    change.after = or_refuse(scene::carry_over(*change.before, held, change.after));
    change.before = std::move(held);
  }
  // Edits made while there was no file go to the first that there is.
  if (const auto early = changes_.find({}); early != changes_.end() && !file.empty()) {
    Mix& after = change_to(files, file).after;
    after = or_refuse(scene::carry_over(*early->second.before, early->second.after, after));
    changes_.erase(early);
  }
}

void UnsavedEdits::apply(Engine& engine, const std::filesystem::path& file,
                         const std::vector<BusSettings>& edits) {
  MixFiles& files = MixFiles::of(engine);
  catch_up(files, file);
  Mix before = buses_of(engine);
  or_refuse(engine.apply({.buses = edits}));
  for (const BusSettings& edit : edits) {
    const auto old = std::ranges::find(before.buses, edit.name, &BusSettings::name);
    if (old == before.buses.end()) {
      files.adopt(edit.name);
      continue;
    }
    // A value that is given is an edit, even if the game had set the same.
    if (edit.parent) old->parent.reset();
    if (edit.volume) old->volume.reset();
    if (edit.muted) old->muted.reset();
  }
  Mix& after = change_to(files, file).after;
  after = or_refuse(scene::carry_over(before, buses_of(engine), after));
}

bool UnsavedEdits::any(Engine& engine, const std::filesystem::path& file) {
  catch_up(MixFiles::of(engine), file);
  std::erase_if(changes_,
                [](const auto& entry) { return entry.second.before->buses == entry.second.after.buses; });
  return !changes_.empty();
}

void UnsavedEdits::save(Engine& engine, const std::filesystem::path& file) {
  if (!any(engine, file)) return;
  MixFiles& files = MixFiles::of(engine);
  // One file's refusal does not keep the others from being saved.
  std::optional<Refusal> refusal;
  std::erase_if(changes_, [&](const auto& entry) {
    const auto& [name, change] = entry;
    std::vector<scene::Conflict> conflicts;
    auto saved = scene::save_change(change, files.root(), conflicts);
    if (saved && files.held(name) != nullptr) saved = files.saved(change);
    if (!saved)
      refusal.emplace(conflicts.empty() ? Status::refused : Status::conflict, saved.error().message());
    return static_cast<bool>(saved);
  });
  if (refusal) throw Refusal(refusal->status, refusal->what());
}

}  // namespace mixtide::detail::panel
