#include "tools/cli/open_scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/cli/console.hpp"

namespace mixtide::cli {

std::optional<Scene> open_scene(const std::string& file, bool thorough) {
  SceneCheck check = check_scene(path_of(file), {.decode = thorough});
  auto list = [&](const auto& items, const char* kind, const auto& show) {
    const std::size_t shown = thorough ? items.size() : std::min<std::size_t>(items.size(), 20);
    std::for_each_n(items.begin(), shown, show);
    if (shown < items.size())
      say(fmt::format("and {} more {}; `mixtide check` lists them", items.size() - shown, kind));
  };
  list(check.warnings, "warnings", warn);
  list(check.problems, "problems", fail);
  if (!check.problems.empty()) return {};
  return std::move(check.scene);
}

}  // namespace mixtide::cli
