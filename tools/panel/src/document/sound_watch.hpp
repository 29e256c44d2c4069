#pragma once

#include <set>

#include "io/src/internal/editing.hpp"

namespace mixtide::detail::panel {

/// Notices when sound files are written again, and which of them are broken.
class SoundWatch {
 public:
  /// Gives the files that have changed, and have then stayed as they are since the last look. Unlike those
  /// that are `named`, the `others` need not be on disk.
  std::vector<std::string> look(const std::set<std::string>& named, const std::set<std::string>& others);

  /// How often each file that has changed has done so.
  const std::map<std::string, int>& versions() const { return versions_; }
  /// What is wrong with each file that cannot be opened. Those of the first look are taken on trust.
  const std::map<std::string, std::string>& problems() const { return problems_; }

 private:
  struct Stamps {
    FileStamp known;
    FileStamp seen;
  };
  void try_to_open(const std::string& path);

  std::map<std::string, Stamps> files_;
  std::map<std::string, int> versions_;
  std::map<std::string, std::string> problems_;
  bool looked_ = false;
};

}  // namespace mixtide::detail::panel
