// The routes that read and edit the document.
#include <fmt/core.h>

#include "core/src/params/param.hpp"
#include "tools/panel/src/api.hpp"
#include "tools/panel/src/document/edits.hpp"
#include "tools/panel/src/document/mix_folder.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

Json revise(Link& link, const std::function<void(Document&)>& act, bool drag = false) {
  return {{"revision", link.editor.work(act, {}, drag)}};
}

EntryKey key_of(const Asked& asked) {
  EntryKey key{asked.text("part"), asked.text("name", "")};
  if (std::ranges::count(words("buses", "sounds", "parameters", "links", "snapshots"), key.part) == 0)
    throw Refusal(Status::bad_request, fmt::format("a mix has no part \"{}\"", key.part));
  if (key.name.empty() != (key.part == "links"))
    throw Refusal(Status::bad_request, key.name.empty() ? "the name is empty" : "links have no names");
  return key;
}

// Makes each path absolute, and refuses any that would reach a file which the panel may not.
void admit_paths(Json& value, const EntryKey& key, Document& document) {
  const std::string* present = find_entry(document.entries(), key);
  const auto named = [&](const std::string& path) {
    return (present != nullptr && paths_in({{key, *present}}).contains(path)) ||
           paths_in(document.entries()).contains(path);
  };
  const auto folder = document.disk().file().parent_path();
  for_each_path(value, [&](std::string& path) { path = admitted_path(folder, path, named); });
}

Json change_entry(Link& link, const Asked& asked) {
  const EntryKey key = key_of(asked);
  const std::string gesture = asked.text("gesture", "");
  Json value = asked.json.value("value", Json());
  const auto act = [&](Document& document) {
    const Entries& entries = document.entries();
    admit_paths(value, key, document);
    Change change{.after = entry_from(key, value)};
    Entries next = entries;
    std::vector<std::string> wanted;
    if (!change.after.empty()) wanted = scene::buses_named(key, change.after.at(key));
    std::erase_if(wanted, [&](const std::string& bus) { return entries.contains({"buses", bus}); });
    if (!wanted.empty()) adopt_buses(next, wanted, link.live_buses().buses);

    const std::string* present = find_entry(next, key);
    if (!asked.has("from")) {
      if (present != nullptr) change.before[key] = *present;
    } else if (!asked.json["from"].is_null()) {
      if (present == nullptr && !key.name.empty())
        throw Refusal(Status::not_found, "the mix no longer has " + place_of(key));
      change.before = entry_from(key, asked.json["from"]);
    } else if (present != nullptr && !key.name.empty()) {
      throw Refusal(Status::refused, fmt::format("there is one named '{}' already", key.name));
    }
    next = changed(next, change);
    follow_targets(entries, next);
    document.edit(std::move(next), {}, gesture);
  };
  return revise(link, act, !gesture.empty());
}

Json rename_entry(Link& link, const Asked& asked) {
  const EntryKey key = key_of(asked);
  const std::string name = asked.text("to");
  if (name.empty()) throw Refusal(Status::bad_request, "the name is empty");
  return revise(link, [&](Document& document) {
    check_removable(document.entries(), key);
    if (document.entries().contains({key.part, name}) ||
        (key.part == "buses" && scene::find_bus(link.live_buses().buses, name) != nullptr))
      throw Refusal(Status::refused, fmt::format("there is one named '{}' already", name));
    const Renames renames{{key, name}};
    document.edit(scene::renamed(document.entries(), renames), renames);
  });
}

Json remove_entry(Link& link, const Asked& asked) {
  const EntryKey key = key_of(asked);
  return revise(link, [&](Document& document) {
    check_removable(document.entries(), key);
    document.edit(scene::without(document.entries(), key));
  });
}

// Also tells what the step was about, which the status has for the way `back`.
Json take_step(Link& link, void (Document::*step)(), const char* back) {
  Json answer = revise(link, step);
  if (const Json subject = link.editor.status().at(back); subject.is_object()) answer.update(subject);
  return answer;
}

Json revert_document(Link& link, const Asked& /*asked*/) {
  return revise(link, [&](Document& document) {
    link.editor.reload(document);
    document.revert();
  });
}

Json resolve_conflict(Link& link, const Asked& asked) {
  const std::string side = asked.text("keep");
  if (side != "mine" && side != "file")
    throw Refusal(Status::bad_request, R"("keep" must be "mine" or "file")");
  return revise(link, [&](Document& document) { document.resolve(asked.text("place"), side == "file"); });
}

Json list_files(Link& link, const Asked& /*asked*/) {
  return {{"files", sound_files_under(link.game->open_mix()->file.parent_path())}};
}

}  // namespace

std::vector<Route> document_routes() {
  return {
      {false,
       "document",
       {"since"},
       [](Link& link, const Asked& asked) { return link.editor.describe(asked.whole("since")); }},
      {false, "files", {}, list_files},
      {true, "change", {"part", "name", "value", "from", "gesture"}, change_entry},
      {true, "edit", {"buses"}, edit_buses},
      {true, "rename", {"part", "name", "to"}, rename_entry},
      {true, "remove", {"part", "name"}, remove_entry},
      {true, "undo", {}, [](Link& link, const Asked&) { return take_step(link, &Document::undo, "redo"); }},
      {true, "redo", {}, [](Link& link, const Asked&) { return take_step(link, &Document::redo, "undo"); }},
      {true, "revert", {}, revert_document},
      {true,
       "reload",
       {},
       [](Link& link, const Asked&) {
         return revise(link, [&](Document& open) { link.editor.reload(open); });
       }},
      {true, "resolve", {"place", "keep"}, resolve_conflict},
      {true,
       "recover",
       {"restore"},
       [](Link& link, const Asked& asked) { return link.editor.recover(asked.flag("restore")), Json(); }},
      {true, "save", {}, [](Link& link, const Asked&) { return link.editor.save(), Json(); }},
  };
}

}  // namespace mixtide::detail::panel
