#pragma once

#include <string>

#include "tools/cli/commands.hpp"

namespace mixtide::cli {

/// `mixtide panel`.
struct OpenPanel {
  std::string scene{};
  int port = 0;
  std::string device{};
  bool watch = false;
};
Status run(const OpenPanel& open);

}  // namespace mixtide::cli
