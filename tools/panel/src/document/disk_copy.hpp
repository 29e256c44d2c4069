#pragma once

#include <memory>

#include "tools/panel/src/document/change.hpp"

namespace mixtide::detail::panel {

/// A mix file as it once was.
struct Version {
  std::optional<scene::MixDocument> text{};  ///< Empty for a mix that has not been read from disk.
  Entries entries{};
};

/// Keeps up with a mix file, and the mixes that it includes.
class DiskCopy {
 public:
  /// With `must_exist`, a file that is not there is a problem, and no empty mix.
  DiskCopy(std::filesystem::path file, bool must_exist) : file_(std::move(file)), must_exist_(must_exist) {}

  /// Reads the files if they have changed, and have then stayed as they are since the last look.
  void look();
  void read();

  const std::filesystem::path& file() const { return file_; }
  /// The last that was sound, or null. It stays the same object for as long as the texts do.
  const std::shared_ptr<const Version>& latest() const { return latest_; }
  /// Why the file cannot be used as it is now; empty if it can.
  const std::string& problem() const { return problem_; }

 private:
  std::vector<FileStamp> stamps() const;

  std::filesystem::path file_;
  bool must_exist_;
  std::shared_ptr<const Version> latest_;
  std::string problem_;
  std::vector<FileStamp> seen_;
  std::vector<FileStamp> read_;
  int looks_ = 0;
};

}  // namespace mixtide::detail::panel
