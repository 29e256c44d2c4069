// Names of files. As text they are UTF-8, whereas std::filesystem on Windows takes and gives the code page.
// So a string becomes a path only through path_of(), and a path a string only through text_of().
// io/src/platform implements them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <mixtide/export.h>

namespace mixtide::detail {

MIXTIDE_API std::filesystem::path path_of(std::string_view text);
/// With '/' between its parts, which every system takes.
MIXTIDE_API std::string text_of(const std::filesystem::path& path);

/// One absolute spelling for all the ways to name a file, whether it exists or not. If that cannot be found
/// out, `path` itself.
MIXTIDE_API std::filesystem::path real_path(const std::filesystem::path& path);

/// Whether it names something like /dev/null, NUL or a terminal.
MIXTIDE_API bool is_device(const std::filesystem::path& path);

}  // namespace mixtide::detail
