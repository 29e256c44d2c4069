// The document as the routes show it.
#include <algorithm>

#include "io/src/internal/paths.hpp"
#include "tools/panel/src/editor.hpp"

namespace mixtide::detail::panel {
namespace {

// The entry that a step is mostly about: one that it would remove or rename, or else one that it would make.
Json subject_of(const Change* step) {
  if (step == nullptr) return nullptr;
  const auto weight = [&](const EntryKey& key) {
    return std::pair(key.name.empty(),
                     (step->after.contains(key) ? 1 : 0) * (step->before.contains(key) ? 2 : 1));
  };
  const EntryKey key = std::ranges::min(step->keys(), {}, weight);
  return {{"part", key.part}, {"name", key.name}};
}

std::vector<EntryKey> state_names_in(const Entries& entries) {
  std::set<EntryKey> names;
  for (const auto& [key, text] : entries) {
    if (key.part == "parameters" || key.part == "snapshots") names.insert(key);
    if (key.part != "links" && key.part != "snapshots") continue;
    for (const Json& target : Json::parse(text)) {
      if (target.contains("sound")) names.insert({"sounds", target["sound"]});
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace

void Editor::publish() {
  Document& document = sheet_->document;
  if (published_ != document.entries()) {
    ++revision_;
    for (const EntryKey& key : difference(published_, document.entries()).keys())
      changed_at_[key] = revision_;
    published_ = document.entries();
    paths_.reset();
    const std::scoped_lock lock(brief_);
    state_names_ = state_names_in(published_);
  }
  Json conflicts = Json::array();
  for (const Conflict& each : document.conflicts())
    conflicts.push_back({{"place", each.place}, {"mine", each.ours}, {"file", each.theirs}});
  std::set<std::string> offered;
  for (const auto& record : sheet_->recovery.offered()) {
    for (const EntryKey& key : record.second.keys()) offered.insert(place_of(key));
  }
  std::vector<std::string> notices{document.disk().problem(), sheet_->recovery.problem()};
  if (settings_differ_)
    notices.emplace_back("the file's new settings take effect only when the engine is next opened");
  for (const auto& problem : sound_watch_.problems()) notices.push_back(problem.second);
  std::erase(notices, "");
  const bool follows = game_.options.watch || game_.engine_watches || !document.base().text;
  const auto unsaved = [](const auto& entry) {
    const Document& each = entry.second.document;
    return each.base().text ? each.unsaved() : !each.edits().empty();
  };
  Json status = {{"revision", revision_},
                 {"unsaved", std::ranges::any_of(sheets_, unsaved)},
                 {"undo", subject_of(document.to_undo())},
                 {"redo", subject_of(document.to_redo())},
                 {"behind", document.behind() && !follows},
                 {"conflicts", conflicts},
                 {"recoverable", offered},
                 {"notices", notices},
                 {"busOrder", document.bus_order()},
                 {"fileVersions", sound_watch_.versions()}};
  const std::scoped_lock lock(brief_);
  status_ = std::move(status);
}

Json Editor::status() const {
  const std::scoped_lock lock(brief_);
  return status_;
}

std::vector<EntryKey> Editor::state_names() const {
  const std::scoped_lock lock(brief_);
  return state_names_;
}

Json Editor::describe(std::uint64_t since) {
  Json answer;
  work(
      [&](Document& document) {
        publish();
        Json entries = Json::array();
        for (const auto& [key, revision] : changed_at_) {
          const std::string* text = find_entry(published_, key);
          if (revision <= since || (since == 0 && text == nullptr) ||
              std::ranges::count(scene::timeline_parts, key.part) > 0)
            continue;
          entries.push_back({{"part", key.part},
                             {"name", key.name},
                             {"value", text != nullptr ? Json::parse(*text) : Json()}});
        }
        answer = {{"revision", revision_},
                  {"folder", text_of(document.disk().file().parent_path())},
                  {"entries", std::move(entries)}};
      },
      {}, true);
  return answer;
}

}  // namespace mixtide::detail::panel
