// Writes an edited tree back into the text that it was parsed from.
#pragma once

#include "io/src/scene/json.hpp"

namespace mixtide::detail::scene {

/// Whether two values are equal, their members' order included. Their own keys and places do not count.
bool same(const Json& a, const Json& b);

/// `value` with no place in any text.
Json unplaced(Json value);

/// Gives a member or an item a new value, and leaves it its key and its place.
void assign(Json& slot, Json value);

/// A value on one line.
std::string line_of(const Json& value);

/// `text`, whose tree is `parsed`, changed only where `edited` differs from that. A value that was copied
/// from `parsed` keeps its spelling and its comments, even if it has moved. A removed one takes along the
/// comments inside it and behind it on its line. New values follow the text's indentation and line ends.
std::string rewrite(std::string_view text, const Json& parsed, const Json& edited);

}  // namespace mixtide::detail::scene
