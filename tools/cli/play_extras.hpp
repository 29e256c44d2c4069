// What `play --watch` and `play --capture` add.
#pragma once

#include <filesystem>

#include "tools/cli/commands.hpp"
#include "tools/cli/sources.hpp"

namespace mixtide::cli {

/// Checks both options, and puts them into the programme's EngineOptions.
Result<> watch_and_capture(const Play& play, Programme& programme);

/// Once the engine has closed, and has no one to tell: says whether its capture was written to the end.
/// `path` is empty if there is none.
bool confirm_capture(const std::filesystem::path& path);

}  // namespace mixtide::cli
