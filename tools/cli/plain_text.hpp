// Makes users' text safe to show.
#pragma once

#include <string>
#include <string_view>

namespace mixtide::cli {

/// With each control character spelled out, as \u001b.
std::string printable(std::string_view text);
/// With bytes that are not UTF-8 replaced.
std::string valid_utf8(std::string_view text);

}  // namespace mixtide::cli
