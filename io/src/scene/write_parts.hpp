// Writes the parts of a mix for a file that people read.
#pragma once

#include <string>
#include <string_view>

#include <mixtide/mix.hpp>

namespace mixtide::detail::scene {

/// The values of "buses" and "sounds".
struct MixText {
  std::string buses;
  std::string sounds;
};

/// Breaks long values into lines, with `indent` for each level.
Result<MixText> write_mix(const Mix& mix, std::string_view indent);

/// `text` with `line_start` in place of each line break.
std::string with_line_starts(std::string_view text, std::string_view line_start);

}  // namespace mixtide::detail::scene
