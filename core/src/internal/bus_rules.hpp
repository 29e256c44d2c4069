// The rules for bus settings, as pure functions.
#pragma once

#include <span>

#include <mixtide/mix.hpp>

namespace mixtide {

/// One thing wrong with a list of bus edits.
struct BusProblem {
  std::size_t edit = 0;  ///< Index of the edit at fault.
  std::string key;       ///< Where in it, spelled as in JSON: "parent", "sends[0].to".
  Error error;
};

/// The buses every mixer starts with: master, and music, sfx, ui and voice under it.
MIXTIDE_API std::vector<BusSettings> default_buses();

/// Everything that stands in the way of applying `edits` to `buses`: unknown names, cycles, NaN, limits.
MIXTIDE_API std::vector<BusProblem> check_buses(std::span<const BusSettings> buses,
                                                std::span<const BusSettings> edits);

/// `buses` with `edits` laid over them and values clamped. New buses go at the end.
MIXTIDE_API std::vector<BusSettings> merge_buses(std::span<const BusSettings> buses,
                                                 std::span<const BusSettings> edits);

}  // namespace mixtide
