// What `play --watch` and `play --capture` add.
#pragma once

#include <filesystem>

#include "tools/cli/commands.hpp"
#include "tools/cli/sources.hpp"

namespace mixtide::cli {

/// Checks both options, and puts them into the programme's EngineOptions.
Result<> watch_and_capture(const Play& play, Programme& programme);

/// Finds out whether a capture was written, since an engine that closes has no one to tell.
class CaptureFile {
 public:
  /// Made before the engine opens. `path` is empty if there is no capture.
  explicit CaptureFile(std::filesystem::path path);
  /// Once the engine has closed: says how it went. False if the file is not there.
  bool confirm() const;

 private:
  std::filesystem::file_time_type stamp() const;

  std::filesystem::path path_;
  std::filesystem::file_time_type before_ = stamp();
};

}  // namespace mixtide::cli
