#pragma once

#include <memory>
#include <optional>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include <mixtide/mix.hpp>

#include "core/src/internal/name_map.hpp"
#include "core/src/link/shared_voice.hpp"
#include "core/src/sources/picker.hpp"

namespace mixtide::detail {

class SoundTable;

/// A name that is being played, loaded or defined. Voices and events hold it, and so need not copy its text.
struct Sound : SharedSound {
  std::string_view name;
  SoundTable* table = nullptr;
  int holds = 0;
  bool idle = false;  ///< It is in line to be forgotten, unless something holds it by then.
  std::unique_ptr<SoundDefinition> definition;
  std::vector<Sound*> files;               ///< The definition's, which holds them and this sound.
  std::shared_ptr<const Markers> markers;  ///< The definition's, in order.
  Picker picker;
  std::optional<Frames>
      last_expected;  ///< Its latest play, counting dated ones that no cooldown will reject.

  /// These take null.
  static const Sound* of(const SharedSound* shared) noexcept { return static_cast<const Sound*>(shared); }
  static std::string_view name_of(const SharedSound* shared, std::string_view none = "") noexcept {
    return shared != nullptr ? of(shared)->name : none;
  }
};

/// Keeps a Sound from being forgotten. Game thread only.
class SoundRef {
 public:
  SoundRef() = default;
  /// Takes null.
  explicit SoundRef(const SharedSound* sound) noexcept : sound_(const_cast<Sound*>(Sound::of(sound))) {
    if (sound_ != nullptr) ++sound_->holds;
  }
  SoundRef(const SoundRef& other) noexcept : SoundRef(other.sound_) {}
  SoundRef(SoundRef&& other) noexcept : sound_(std::exchange(other.sound_, nullptr)) {}
  SoundRef& operator=(SoundRef other) noexcept {
    std::swap(sound_, other.sound_);
    return *this;
  }
  ~SoundRef();

  Sound* get() const noexcept { return sound_; }
  Sound* operator->() const noexcept { return sound_; }

 private:
  Sound* sound_ = nullptr;
};

/// What a dated play has changed by making its random choices. It makes them when it is booked, so that its
/// file can load, and gives them back if it is cancelled or rejected.
struct Picks {
  Sound* sound = nullptr;
  Picker picker{};
  std::optional<Frames> last_expected{};
  std::uint64_t first_draw = 0;
  std::uint64_t end_draw = 0;
};

/// Names, sound definitions and their random choices.
class SoundTable {
 public:
  explicit SoundTable(std::uint64_t seed) : random_(seed) {}

  /// Allocates only for a name that it has not met lately.
  SoundRef intern(std::string_view name);
  /// Null for one that it does not know.
  const Sound* find(std::string_view name) const;
  const Sound* find_by_hash(std::size_t hash) const;
  static void hold(const SharedSound& sound) noexcept { ++const_cast<Sound*>(Sound::of(&sound))->holds; }
  /// Gives back a hold. The latest names that nothing holds are kept, and older ones forgotten.
  void release(const SharedSound& sound) noexcept;
  /// Gives back the memory of a table that has emptied.
  void tidy();

  const Sound& define(std::string_view name, SoundDefinition definition);
  void undefine(std::string_view name);
  std::map<std::string, SoundDefinition> definitions() const;
  std::vector<std::string> defined_names() const;
  /// Calls `act(sound)` for each definition whose voices read this file among others.
  template <class Act>
  void for_each_arranged(std::string_view file, Act act) const {
    for (auto part = parts_.lower_bound({file, nullptr}); part != parts_.end() && part->first == file; ++part)
      act(*part->second);
  }
  /// Definitions that name a removed bus now name its heir, and lose their sends to it.
  void rehome(std::string_view bus, std::string_view heir);

  /// One of a definition's files, by its order.
  Sound& pick_file(Sound& sound);
  /// For a playlist: picks the first file, and gives the seed for the later ones.
  std::uint64_t pick_playlist(Sound& sound);
  float pick(Range range);

  /// Before and after a dated play's picks.
  Picks before_picks(Sound& sound) const noexcept {
    return {&sound, sound.picker, sound.last_expected, position_};
  }
  void after_picks(Picks& picks) noexcept;
  /// Does nothing if other picks have been made since.
  void undo(const Picks& picks) noexcept;
  /// Whether a dated play has drawn a number since the last call.
  bool take_unsettled() noexcept { return std::exchange(unsettled_, false); }

 private:
  std::uint64_t draw() noexcept;

  struct Hashed {
    std::size_t hash;
    bool operator==(std::string_view name) const noexcept { return NameHash()(name) == hash; }
  };
  struct Hash : NameHash {
    using NameHash::operator();
    std::size_t operator()(Hashed key) const noexcept { return key.hash; }
  };

  std::unordered_map<std::string, Sound, Hash, std::equal_to<>> sounds_;
  std::set<std::pair<std::string_view, const Sound*>> parts_;  // The names are those in the definitions.
  std::array<Sound*, 1024> idle_{};
  std::size_t idled_ = 0;
  std::mt19937_64 random_;  // Used without a distribution, whose results differ between standard libraries.
  std::array<std::uint64_t, 1024> drawn_{};  // Its latest numbers, so that they can be drawn again.
  std::uint64_t generated_ = 0;
  std::uint64_t position_ = 0;
  bool unsettled_ = false;
};

inline SoundRef::~SoundRef() {
  if (sound_ != nullptr) sound_->table->release(*sound_);
}

}  // namespace mixtide::detail
