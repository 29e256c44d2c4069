// What to say of a name that is not known.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <mixtide/export.h>

namespace mixtide::detail {

/// How a message sets off a name.
using Quote = std::string (*)(std::string_view name);
MIXTIDE_API std::string in_quotes(std::string_view name);

/// The known name that `name` is likely a slip for; empty if none is close.
MIXTIDE_API std::string_view nearest(std::string_view name, std::span<const std::string_view> known);

/// `unknown bus 'sxf'; did you mean 'sfx'?` or, with nothing close, a list of the known names if it is short.
MIXTIDE_API std::string unknown_among(std::string_view kind, std::string_view name,
                                      std::span<const std::string_view> known, Quote quote = in_quotes);

}  // namespace mixtide::detail
