#pragma once

#include <deque>
#include <map>
#include <set>

#include <mixtide/engine.hpp>

#include "core/src/internal/name_map.hpp"
#include "io/src/engine/sound_files.hpp"

namespace mixtide::detail {

inline constexpr std::size_t default_cache_bytes = 32U << 20U;

/// How a preload is to store a sound: as it was `asked`, or compressed if the sound's definition says so.
inline Storage storage_of(const Mixer& mixer, const std::string& sound, Storage asked) {
  const auto definition = mixer.sound_definition(sound);
  return definition && definition->defaults.compressed.value_or(false) ? Storage::compressed : asked;
}

/// Which clips are kept, under which names. It loads nothing itself. Game thread only.
class ClipCache {
 public:
  struct Entry {
    SoundPath sound;
    Clip clip{};             ///< Empty when not cached.
    bool added = false;      ///< It came from the game, so it could not be loaded again.
    bool preloaded = false;  ///< Once it is ready, it plays in place of a stream.
    std::uint64_t last_used = 0;
    /// Each spelling met so far, with what keeps the mixer from forgetting it.
    std::vector<std::pair<std::string, std::shared_ptr<const void>>> names{};
    std::weak_ptr<const void> streams{};  ///< Its streams share this, so that unload() can find their names.
    std::size_t place = 0;                ///< In cached().
    bool idle = false;                    ///< In line to be forgotten.
  };
  using HoldName = std::function<std::shared_ptr<const void>(std::string_view)>;

  /// Relative names start from `root`. With `on_disk` they are made absolute, so more spellings share a load.
  ClipCache(std::filesystem::path root, bool on_disk, std::size_t budget, HoldName hold_name)
      : root_(std::move(root)), on_disk_(on_disk), budget_(budget), hold_name_(std::move(hold_name)) {}

  /// The same entry for every spelling of a path. Allocates only for a spelling it has not met lately. An
  /// entry with no clip or stream lasts until a few dozen others have been made or dropped.
  Entry& entry(std::string_view name);
  /// Null if it is not cached.
  const Entry* find(const Clip& clip) const;
  void put(Entry& entry, Clip clip, bool added = false);
  void touch(Entry& entry) noexcept { entry.last_used = ++uses_; }
  void drop(Entry& entry);
  /// Drops it, and stops its voices, streamed ones too.
  void unload(Mixer& mixer, Entry& entry);
  /// Drops every clip, and stops their voices.
  void unload_all(Mixer& mixer);
  /// In no order.
  const std::vector<Entry*>& cached() const noexcept { return cached_; }

  CacheStats stats() const;
  void set_budget(std::size_t bytes) { budget_ = bytes; }
  /// Forgets failed loads, and evicts down to `bytes` or else the budget.
  void trim(std::optional<std::size_t> bytes = {});
  /// After a load, for games that never call update(). A trim looks at every clip, so a large cache has one
  /// only once it has grown by a sixteenth.
  void trim_now_and_then() {
    if (cached_.size() <= 64 || 16 * ++loads_since_trim_ > cached_.size()) trim();
  }

 private:
  void note_idle(Entry& entry);
  void unload_clip(Mixer& mixer, Entry& entry);

  std::filesystem::path root_;
  bool on_disk_;
  std::size_t budget_;
  HoldName hold_name_;
  std::map<std::filesystem::path, Entry> entries_;
  NameMap<Entry*> spellings_;
  std::set<std::pair<const void*, Entry*>> by_clip_;
  std::vector<Entry*> cached_;
  std::deque<Entry*> idle_;
  std::uint64_t uses_ = 0;
  std::size_t loads_since_trim_ = 0;
};

}  // namespace mixtide::detail
