#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <mixtide/export.h>

namespace mixtide {

/// The message that scenes give for a name they do not know, for tools that take names too:
/// `unknown bus "sxf"; did you mean "sfx"?` or, with nothing close, a list of the known names if it is short.
MIXTIDE_API std::string unknown_name(std::string_view kind, std::string_view name,
                                     const std::vector<std::string_view>& known);

}  // namespace mixtide
