#include "tools/panel/src/document/recovery.hpp"

#include <fmt/core.h>

#include <chrono>
#include <fstream>

#include <mixtide/atomic_file.hpp>
#include "io/src/internal/paths.hpp"
#include "tools/panel/src/json.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

Json rows_of(const Entries& entries) {
  Json rows = Json::array();
  for (const auto& [key, text] : entries) rows.push_back({key.part, key.name, text});
  return rows;
}

Entries entries_in(const Json& rows) {
  Entries entries;
  for (const Json& row : rows) entries[{row.at(0), row.at(1)}] = row.at(2);
  return entries;
}

Json records_in(const std::filesystem::path& file) {
  std::ifstream text(file, std::ios::binary);
  return text ? Json(Json::parse(text).get<Json::object_t>()) : Json::object();
}

}  // namespace

Recovery::Recovery(const std::filesystem::path& mix)
    : id_(fmt::format("{:020}", std::chrono::system_clock::now().time_since_epoch().count())) {
  if (mix.empty()) return;
  (file_ = mix) += ".unsaved";
  try {
    const Json records = records_in(file_);
    for (const auto& [id, record] : records.items()) {
      Change edits{entries_in(record.at("before")), entries_in(record.at("after")),
                   entries_in(record.at("renames"))};
      for (const Entries* side : {&edits.before, &edits.after}) or_refuse(scene::mix_of(*side));
      offered_[id] = std::move(edits);
    }
  } catch (const std::exception& error) {
    problem_ = fmt::format("{}: earlier edits cannot be read: {}", text_of(file_), error.what());
  }
}

void Recovery::withdraw(const std::string& id) {
  write(id, {});
  offered_.erase(id);
}

void Recovery::keep(const Change& edits) {
  if (file_.empty() || (edits.before == kept_.before && edits.after == kept_.after)) return;
  write(id_, edits);
  kept_ = edits;
}

void Recovery::write(const std::string& id, const Change& edits) try {
  Json records = records_in(file_);
  records.erase(id);
  if (!edits.empty()) {
    records[id] = {{"before", rows_of(edits.before)},
                   {"after", rows_of(edits.after)},
                   {"renames", rows_of(edits.renames)}};
  }
  records.empty() ? void(std::filesystem::remove(file_))
                  : or_refuse(write_file_atomically(file_, json_text(records)));
  problem_.clear();
} catch (const std::exception& error) {
  problem_ = fmt::format("unsaved edits would not survive a crash, since {} cannot be updated: {}",
                         text_of(file_), error.what());
}

}  // namespace mixtide::detail::panel
