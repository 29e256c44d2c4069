// Includes run one way: tools, io, core, dsp.
#include <algorithm>
#include <fstream>

#include "tests/support/folders.hpp"

namespace mixtide::test {
namespace {

namespace fs = std::filesystem;

/// The project file that an include names, from the root; or the name as it stands, for any other.
std::string resolve(const std::string& name, const fs::path& folder) {
  for (const fs::path& base : {folder, fs::path(), fs::path("core/include"), fs::path("io/include"),
                               fs::path("tools/panel/include")}) {
    if (fs::is_regular_file(source_dir() / base / name)) return (base / name).lexically_normal();
  }
  return name;
}

/// Whether `file` may include `target`.
bool allowed(const std::string& file, const std::string& target) {
  const auto from = [&](const char* prefix) { return file.starts_with(prefix); };
  const auto among = [&](std::initializer_list<const char*> prefixes) {
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return target.starts_with(prefix); });
  };
  const bool ours = among({"dsp/", "core/", "io/", "tools/", "tests/", "bench/"});
  const bool standard =
      target.find_first_of("./") == std::string::npos || among({"stdint.h", "stddef.h", "stdbool.h"});

  if (file.find("/include/") != std::string::npos && !standard &&
      target.find("/include/") == std::string::npos)
    return false;
  const bool shared_by_core = among({"core/include/", "core/src/internal/", "core/src/params/"});
  if (from("tools/")) return !ours || shared_by_core || among({"tools/", "io/include/", "io/src/internal/"});
  if (from("io/")) return !ours || shared_by_core || among({"io/"});
  if (among({"filesystem", "fstream", "iostream", "cstdio", "thread", "future"})) return false;
  if (!ours && !standard)
    return among({"hwy/", "kiss", "xmmintrin.h", "intrin.h"}) ? from("dsp/")
                                                              : from("core/") && among({"fmt/"});
  if ((from("dsp/") || from("core/src/render/")) && among({"mutex", "condition_variable", "fmt/"}))
    return false;
  if (from("dsp/"))
    return !ours || among({"dsp/", "core/include/mixtide/effects.hpp", "core/include/mixtide/units.hpp"});
  if (from("core/src/link/") && among({"core/src/control/", "core/src/render/"})) return false;
  if (from("core/src/control/") && among({"core/src/render/"})) return false;
  if (from("core/src/render/") && among({"core/src/control/"})) return false;
  return !ours || among({"core/", "dsp/"});
}

TEST(IncludeRules, CatchEachKindOfBreach) {
  EXPECT_FALSE(allowed("dsp/a.cpp", resolve("mixtide/clip.hpp", "dsp")));
  EXPECT_FALSE(allowed("core/src/a.cpp", resolve("mixtide/engine.hpp", "core/src")));
  EXPECT_FALSE(allowed("core/src/a.cpp", "sndfile.h"));
  EXPECT_FALSE(allowed("core/src/a.cpp", "thread"));
  EXPECT_FALSE(allowed("core/src/render/a.cpp", resolve("../control/slot.hpp", "core/src/render")));
  EXPECT_FALSE(allowed("core/src/control/a.cpp", "core/src/render/render_context.hpp"));
  EXPECT_FALSE(allowed("io/src/a.cpp", "dsp/base/ramp.hpp"));
  EXPECT_FALSE(allowed("io/include/mixtide/a.hpp", "nlohmann/json.hpp"));
  EXPECT_FALSE(allowed("tools/cli/a.cpp", "io/src/platform/platform.hpp"));
}

TEST(IncludeRules, HoldForEveryFile) {
  int includes = 0;
  for (const char* layer : {"dsp", "core", "io", "tools"}) {
    for (fs::recursive_directory_iterator entry(source_dir() / layer), end; entry != end; ++entry) {
      if (entry->path().filename() == "node_modules") entry.disable_recursion_pending();
      const fs::path file = entry->path().lexically_relative(source_dir());
      std::ifstream text(entry->is_regular_file() ? entry->path() : fs::path());
      for (std::string line; std::getline(text, line);) {
        const std::size_t open = line.find_first_of("<\"");
        if (!line.starts_with("#include") || open == std::string::npos) continue;
        const std::string name = line.substr(open + 1, line.find_first_of(">\"", open + 1) - open - 1);
        EXPECT_TRUE(allowed(file, resolve(name, file.parent_path()))) << file << " includes " << name;
        ++includes;
      }
    }
  }
  EXPECT_GT(includes, 500);
}

}  // namespace
}  // namespace mixtide::test
