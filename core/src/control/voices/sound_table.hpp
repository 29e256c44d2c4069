#pragma once

#include <optional>
#include <random>
#include <vector>

#include <mixtide/mix.hpp>

#include "core/src/control/name_map.hpp"

namespace mixtide::detail {

struct Slot;

/// A name that has been played, loaded or defined. It lives as long as the mixer, so voices and events can
/// point to it without copying text.
struct Sound {
  std::string_view name;
  std::optional<SoundDefinition> definition;
  std::vector<Sound*> files;  ///< The definition's.
  std::size_t last_pick = SIZE_MAX;
  std::optional<Frames> last_played;
  // Its voices that have not been stopped, as a list through the slots.
  Slot* oldest = nullptr;
  Slot* newest = nullptr;
  int instances = 0;
};

/// Names, sound definitions and their random choices.
class SoundTable {
 public:
  explicit SoundTable(std::uint64_t seed) : random_(seed) {}

  /// Allocates only for a name that it has not met.
  Sound& intern(std::string_view name);
  const Sound* find(std::string_view name) const;

  [[nodiscard]] static Result<> check(std::string_view name, const SoundDefinition& definition);
  void define(std::string_view name, SoundDefinition definition);
  std::map<std::string, SoundDefinition> definitions() const;

  /// One of a definition's files, never the same twice running.
  Sound& pick_file(Sound& sound);
  float pick(Range range);

 private:
  NameMap<Sound> sounds_;
  std::mt19937_64 random_;  // Used without a distribution, whose results differ between standard libraries.
};

}  // namespace mixtide::detail
