#pragma once

#include <string>
#include <string_view>

namespace mixtide::detail {

/// `bytes`, with U+FFFD for whatever is not UTF-8.
std::string valid_utf8(std::string_view bytes);

}  // namespace mixtide::detail
