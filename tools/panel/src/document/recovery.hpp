#pragma once

#include "tools/panel/src/document/change.hpp"

namespace mixtide::detail::panel {

/// Keeps a panel's unsaved edits beside their mix, in NAME.unsaved, for as long as there are any. Each panel
/// has its own record there, so new edits never replace those that are still on offer.
class Recovery {
 public:
  /// With no `mix` it keeps nothing.
  explicit Recovery(const std::filesystem::path& mix);

  /// What earlier panels left, oldest first.
  const std::map<std::string, Change>& offered() const { return offered_; }
  /// Forgets one of those.
  void withdraw(const std::string& id);
  void keep(const Change& edits);
  /// Why the edits could not be read or kept; empty if they could.
  const std::string& problem() const { return problem_; }

 private:
  void write(const std::string& id, const Change& edits);

  std::filesystem::path file_;
  std::string id_;
  std::map<std::string, Change> offered_;
  Change kept_;
  std::string problem_;
};

}  // namespace mixtide::detail::panel
