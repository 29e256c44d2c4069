#pragma once

#include <optional>
#include <random>
#include <vector>

#include <mixtide/mix.hpp>

#include "core/src/internal/name_map.hpp"
#include "core/src/link/shared_voice.hpp"

namespace mixtide::detail {

/// A name that has been played, loaded or defined. It lives as long as the mixer, so voices and events can
/// point to it without copying text.
struct Sound : SharedSound {
  std::string_view name;
  std::optional<SoundDefinition> definition;
  std::vector<Sound*> files;  ///< The definition's.
  std::size_t last_pick = SIZE_MAX;
  std::optional<Frames>
      last_expected;  ///< Its latest play, counting dated ones that no cooldown will reject.

  /// These take null.
  static const Sound* of(const SharedSound* shared) noexcept { return static_cast<const Sound*>(shared); }
  static std::string_view name_of(const SharedSound* shared, std::string_view none = "") noexcept {
    return shared != nullptr ? of(shared)->name : none;
  }
};

/// What a dated play has changed by making its random choices. It makes them when it is booked, so that its
/// file can load, and gives them back if it is cancelled or rejected.
struct Picks {
  Sound* sound = nullptr;
  std::size_t last_pick = 0;
  std::optional<Frames> last_expected{};
  std::uint64_t first_draw = 0;
  std::uint64_t end_draw = 0;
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
  /// Definitions that name a removed bus now name its heir.
  void rehome(std::string_view bus, std::string_view heir);

  /// One of a definition's files, never the same twice running.
  Sound& pick_file(Sound& sound);
  float pick(Range range);

  /// Before and after a dated play's picks.
  Picks before_picks(Sound& sound) const noexcept {
    return {&sound, sound.last_pick, sound.last_expected, position_};
  }
  void after_picks(Picks& picks) noexcept;
  /// Does nothing if other picks have been made since.
  void undo(const Picks& picks) noexcept;
  /// Whether a dated play has drawn a number since the last call.
  bool take_unsettled() noexcept { return std::exchange(unsettled_, false); }

 private:
  std::uint64_t draw() noexcept;

  NameMap<Sound> sounds_;
  std::mt19937_64 random_;  // Used without a distribution, whose results differ between standard libraries.
  std::array<std::uint64_t, 1024> drawn_{};  // Its latest numbers, so that they can be drawn again.
  std::uint64_t generated_ = 0;
  std::uint64_t position_ = 0;
  bool unsettled_ = false;
};

}  // namespace mixtide::detail
