#pragma once

#include <map>
#include <unordered_map>

#include <mixtide/engine.hpp>

#include "io/src/engine/sound_files.hpp"

namespace mixtide::detail {

/// Which clips are kept, under which names. It loads nothing itself. Game thread only.
class ClipCache {
 public:
  struct Entry {
    SoundPath sound;
    Clip clip{};         ///< Empty when not cached.
    bool added = false;  ///< It came from the game, so it could not be loaded again.
    std::uint64_t last_used = 0;
  };

  /// Relative names start from `root`. With `on_disk` they are made absolute, so more spellings share a load.
  ClipCache(std::filesystem::path root, bool on_disk, std::size_t budget)
      : root_(std::move(root)), on_disk_(on_disk), budget_(budget) {}

  /// The same entry for every spelling of a path. Allocates only for a spelling it has not met.
  Entry& entry(std::string_view name);
  /// Every spelling met so far.
  std::vector<std::string> names(const Entry& entry) const;
  void put(Entry& entry, Clip clip, bool added = false);
  void touch(Entry& entry) noexcept { entry.last_used = ++uses_; }
  void drop(Entry& entry);
  const std::vector<Entry*>& cached() const noexcept { return cached_; }

  CacheStats stats() const;
  void set_budget(std::size_t bytes) { budget_ = bytes; }
  /// Forgets failed loads, and evicts down to `bytes` or else the budget.
  void trim(std::optional<std::size_t> bytes = {});

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::filesystem::path root_;
  bool on_disk_;
  std::size_t budget_;
  std::map<std::filesystem::path, Entry> entries_;
  std::unordered_map<std::string, Entry*, Hash, std::equal_to<>> spellings_;
  std::vector<Entry*> cached_;
  std::uint64_t uses_ = 0;
};

}  // namespace mixtide::detail
