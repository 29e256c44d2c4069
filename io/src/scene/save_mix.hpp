#pragma once

#include <filesystem>

#include "io/src/scene/mix_merge.hpp"

namespace mixtide::detail::scene {

/// What is to change in a mix file. Both mixes are completed().
struct MixChange {
  std::filesystem::path file{};
  /// What the file held when it was last read or written. Without it, `after` is laid over what the file
  /// holds.
  std::optional<Mix> before{};
  Mix after{};
  /// What to do if there is no file. One that has gone is refused, as a new one would lack all else that it
  /// held.
  enum class IfAbsent { refuse, write_change, write_all } if_absent = IfAbsent::refuse;
};

/// Makes the change in the file as it is now. Relative sound paths start from `root`. Writes nothing if the
/// file has changed one of the same values in another way, and lists those in `conflicts`.
MIXTIDE_API Result<> save_change(const MixChange& change, const std::filesystem::path& root,
                                 std::vector<Conflict>& conflicts);

/// `mix` completed(), if all of it can be saved in `file`.
Result<Mix> fit_to_save(const Mix& mix, const std::filesystem::path& file);

}  // namespace mixtide::detail::scene
