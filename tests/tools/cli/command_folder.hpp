// Runs the mixtide command in a SceneFolder, on a machine with no sound device.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/scene_folder.hpp"
#include "tests/support/sound_servers.hpp"

namespace mixtide::test {

using Words = std::vector<std::string>;

class CommandFolder : public SceneFolder {
 public:
  /// `before` is a program that runs the command, such as prlimit.
  static Words command(const Words& arguments, Words before = {}) {
    before.emplace_back(MIXTIDE_COMMAND);
    before.insert(before.end(), arguments.begin(), arguments.end());
    return before;
  }
  ProcessOptions options() const { return options(machine_); }
  ProcessOptions options(const NoDevice& machine) const { return {path(), machine.environment()}; }
  Finished mixtide(const Words& arguments, const Words& before = {}) const {
    return run(command(arguments, before), options());
  }

 private:
  NoDevice machine_;
};

}  // namespace mixtide::test
