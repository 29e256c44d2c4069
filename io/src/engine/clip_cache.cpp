#include "io/src/engine/clip_cache.hpp"

#include <algorithm>

namespace mixtide::detail {
namespace {

bool evictable(const ClipCache::Entry* entry) {
  return !entry->added && !entry->clip.shared();
}

}  // namespace

ClipCache::Entry& ClipCache::entry(std::string_view name) {
  if (const auto known = spellings_.find(name); known != spellings_.end()) return *known->second;
  std::filesystem::path path = root_ / name;
  std::error_code no_working_folder;
  if (on_disk_ && path.is_relative()) path = std::filesystem::current_path(no_working_folder) / path;
  path = path.lexically_normal();
  Entry& entry = entries_.try_emplace(path, Entry{{path, std::string(name)}}).first->second;
  spellings_.emplace(name, &entry);
  return entry;
}

std::vector<std::string> ClipCache::names(const Entry& entry) const {
  std::vector<std::string> found;
  for (const auto& [name, target] : spellings_) {
    if (target == &entry) found.push_back(name);
  }
  return found;
}

void ClipCache::put(Entry& entry, Clip clip, bool added) {
  if (!clip) return drop(entry);
  if (!entry.clip) cached_.push_back(&entry);
  entry.clip = std::move(clip);
  entry.added = added;
  touch(entry);
}

void ClipCache::drop(Entry& entry) {
  std::erase(cached_, &entry);
  entry.clip = {};
  entry.added = false;
}

CacheStats ClipCache::stats() const {
  CacheStats stats{.budget = budget_};
  for (const Entry* entry : cached_) {
    const std::size_t bytes = entry->clip.bytes();
    stats.count += bytes > 0 ? 1 : 0;
    stats.bytes += bytes;
    if (evictable(entry)) stats.evictable += bytes;
  }
  return stats;
}

void ClipCache::trim(std::optional<std::size_t> bytes) {
  const CacheStats now = stats();
  const std::size_t target = bytes.value_or(budget_);
  std::size_t excess = std::min(now.bytes - std::min(now.bytes, target), now.evictable);
  if (excess > 0) std::ranges::sort(cached_, {}, &Entry::last_used);
  std::erase_if(cached_, [&](Entry* entry) {
    const bool failed = !entry->added && entry->clip.state() == LoadState::failed;
    if (!failed && (excess == 0 || !evictable(entry))) return false;
    excess -= std::min(excess, entry->clip.bytes());
    entry->clip = {};
    return true;
  });
}

}  // namespace mixtide::detail
