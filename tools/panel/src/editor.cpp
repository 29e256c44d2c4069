// Keeping the document, the engine and the file in step.
#include "tools/panel/src/editor.hpp"

#include <fmt/core.h>

#include "io/src/internal/paths.hpp"
#include "tools/panel/src/document/mix_folder.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

constexpr std::chrono::milliseconds look_interval{100};
constexpr int looks_for_each_at_sounds = 3;

// Those of `entries` for which `wanted(key)` holds.
Entries only(Entries entries, const auto& wanted) {
  std::erase_if(entries, [&](const auto& entry) { return !wanted(entry.first); });
  return entries;
}

bool touches(const Change& change, const EntryKey& key) {
  return change.before.contains(key) || change.after.contains(key);
}

}  // namespace

Editor::Editor(GameSide& game) : game_(game) {
  follow_game();
  if (game_.on_disk) look_at_files();
  publish();
  thread_ = start_quiet_thread("mixtide-editor", [this] { run(); });
}

Editor::~Editor() {
  game_.mailbox.close();
  {
    const std::scoped_lock lock(brief_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
  sheet_->recovery.keep(sheet_->document.edits());
}

void Editor::follow_game() {
  const std::shared_ptr<const OpenMix> open = game_.open_mix();
  if (open != open_) {
    const bool known = sheets_.contains(open->file);
    if (!known) {
      std::optional<Entries> loaded;
      if (open->loaded) {
        loaded = or_refuse(scene::entries_of(scene::completed(*open->loaded)), Status::internal);
        if (!game_.on_disk)
          loaded =
              with_paths(*loaded, [&](const auto& path) { return (game_.root / path).lexically_normal(); });
      }
      const auto listener = [this, file = open->file](const Proposal& proposal) { hear(file, proposal); };
      sheets_.emplace(open->file, Sheet{{open->file, std::move(loaded), listener}, Recovery(open->file)});
    }
    if (sheet_ != nullptr) sheet_->recovery.keep(sheet_->document.edits());
    sheet_ = &sheets_.at(open->file);
    open_ = open;
    if (known) hear(open->file, {sheet_->document.edits(), sheet_->document.entries(), nullptr, Cause::edit});
  }
  // Until the constructor has returned, the game's thread cannot answer.
  if (status().is_null()) return;
  Document& document = sheet_->document;
  if (!document.base().text) merge_disk(document);
  // Edits that were made while there was no file go to the first that there is.
  if (const auto early = sheets_.find({}); early != sheets_.end() && &early->second != sheet_) {
    document.restore(early->second.document.edits());
    sheets_.erase(early);
  }
}

Mix Editor::for_engine(const Entries& entries) const {
  if (game_.on_disk) return or_refuse(scene::mix_of(entries));
  return or_refuse(scene::mix_of(
      with_paths(entries, [&](const auto& path) { return path.lexically_proximate(game_.root); })));
}

void Editor::hear(const std::filesystem::path& file, const Proposal& proposal) {
  if (file != open_->file) return;
  MixUpdate update{for_engine(proposal.change.before), for_engine(proposal.change.after),
                   proposal.change.renames, proposal.cause, std::exchange(given_, {})};
  std::optional<Scene> scene;
  std::string timeline = timeline_;
  if (proposal.text != nullptr && (game_.options.play_scene || proposal.cause == Cause::file)) {
    scene = or_refuse(proposal.text->scene());
    const std::string* events = find_entry(proposal.entries, {"events"});
    timeline =
        fmt::format("{} {}", scene->duration.value_or(Seconds{-1}).count(), events != nullptr ? *events : "");
    if (!first_settings_) first_settings_ = scene->settings;
    settings_differ_ = scene->settings != first_settings_;
  }
  const bool plays = game_.options.play_scene;
  const auto in_mix = [](const EntryKey& key) {
    return std::ranges::count(scene::timeline_parts, key.part) == 0;
  };
  if (!plays && !update.given && std::ranges::none_of(proposal.change.keys(), in_mix)) return;
  game_.mailbox.run([&] {
    game_.mix.apply(update);
    if (plays)
      scene ? game_.repeater.follow(*std::move(scene), timeline != timeline_) : game_.repeater.follow(update);
  });
  timeline_ = std::move(timeline);
}

// So that the engine's own reloading and saving do not take the file's new values for changes.
void Editor::tell_engine_of_file(Document& document, const Entries& before) {
  const Change change = difference(before, document.base().entries);
  if (std::ranges::all_of(change.keys(),
                          [](const EntryKey& key) { return key.part == "events" || key.part == "expect"; }))
    return;
  const auto wanted = [&](const EntryKey& key) { return key.part == "buses" || touches(change, key); };
  const scene::MixChange made{document.disk().file(), for_engine(only(before, wanted)),
                              for_engine(only(document.base().entries, wanted))};
  game_.mailbox.run([&] {
    MixFiles& files = MixFiles::of(*game_.engine);
    if (files.held(made.file) != nullptr) or_refuse(files.saved(made));
  });
}

void Editor::merge_disk(Document& document) {
  if (!document.behind()) return;
  const Entries before = document.base().entries;
  document.reload();
  if (!game_.engine_watches) return tell_engine_of_file(document, before);
  // The engine has taken the file's side wherever the document has not.
  const Change on_disk = difference(before, document.base().entries);
  const Change edits = document.edits();
  const auto reloaded = [&](const EntryKey& key) { return touches(on_disk, key); };
  hear(document.disk().file(), {{only(edits.before, reloaded), only(edits.after, reloaded)},
                                document.entries(),
                                nullptr,
                                Cause::file});
}

void Editor::reload(Document& document) {
  document.disk().read();
  if (!document.disk().problem().empty()) throw Refusal(Status::refused, document.disk().problem());
  merge_disk(document);
}

std::uint64_t Editor::work(const std::function<void(Document&)>& act, std::optional<PlainBuses> given,
                           bool drag) {
  const std::scoped_lock lock(mutex_);
  const auto finish = [&] {
    given_.reset();
    if (!drag) sheet_->recovery.keep(sheet_->document.edits());
    publish();
  };
  try {
    follow_game();
    given_ = std::move(given);
    act(sheet_->document);
  } catch (...) {
    finish();
    throw;
  }
  finish();
  return revision_;
}

void Editor::save() {
  game_.mailbox.run([] {});
  work([&](Document& open) {
    if (open.disk().file().empty())
      throw Refusal(Status::refused, "there is no file to save to: load a mix, or set PanelOptions::file");
    // One file's refusal does not keep the others from being saved.
    std::exception_ptr refusal;
    for (auto& [file, sheet] : sheets_) {
      Document& document = sheet.document;
      try {
        document.disk().read();
        merge_disk(document);
        if (document.edits().empty()) continue;
        const Entries before = document.base().entries;
        document.save();
        sheet.recovery.keep({});
        tell_engine_of_file(document, before);
      } catch (const Refusal&) {
        refusal = std::current_exception();
      }
    }
    if (refusal) std::rethrow_exception(refusal);
  });
}

void Editor::recover(bool restore) {
  work([&](Document& document) {
    Recovery& recovery = sheet_->recovery;
    if (recovery.offered().empty()) throw Refusal(Status::not_found, "no edits are on offer");
    while (!recovery.offered().empty()) {
      const auto [id, edits] = *recovery.offered().begin();
      if (restore) document.restore(edits);
      recovery.keep(document.edits());
      recovery.withdraw(id);
    }
  });
}

void Editor::watch_too(std::set<std::string> paths) {
  const std::scoped_lock lock(brief_);
  other_paths_ = std::move(paths);
}

void Editor::look_at_files() {
  if (!paths_) paths_ = paths_in(sheet_->document.entries());
  const auto others = [&] {
    const std::scoped_lock lock(brief_);
    return other_paths_;
  }();
  std::ranges::move(sound_watch_.look(*paths_, others), std::back_inserter(renewed_));
  if (!renewed_.empty()) game_.mailbox.run([&] { game_.renew(renewed_); });
  renewed_.clear();
}

void Editor::run() {
  for (int looks = 0;; ++looks) {
    try {
      work([&](Document& document) {
        document.disk().look();
        if (game_.options.watch || game_.engine_watches) merge_disk(document);
        const std::string& problem = document.disk().problem();
        // An engine that watches has said so itself.
        if (game_.options.watch && !problem.empty() && problem != warned_)
          game_.mailbox.run(
              [&] { post_event(*game_.engine, {.message = "the mix stays as it was: " + problem}); });
        warned_ = problem;
        if (game_.on_disk && looks % looks_for_each_at_sounds == 0) look_at_files();
      });
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next look tries again.
    }
    std::unique_lock lock(brief_);
    if (wake_.wait_for(lock, look_interval, [this] { return closing_; })) return;
  }
}

}  // namespace mixtide::detail::panel
