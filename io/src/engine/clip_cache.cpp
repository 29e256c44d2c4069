#include "io/src/engine/clip_cache.hpp"

#include <algorithm>

#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide::detail {
namespace {

bool evictable(const ClipCache::Entry* entry) {
  return !entry->added && !entry->clip.shared();
}

}  // namespace

ClipCache::Entry& ClipCache::entry(std::string_view name) {
  if (const auto known = spellings_.find(name); known != spellings_.end()) return *known->second;
  std::filesystem::path path = root_ / path_of(name);
  std::error_code no_working_folder;
  if (on_disk_ && path.is_relative()) path = std::filesystem::current_path(no_working_folder) / path;
  path = path.lexically_normal();
  Entry& entry = entries_.try_emplace(path, Entry{{path, std::string(name)}}).first->second;
  entry.names.emplace_back(name, hold_name_(name));
  spellings_.emplace(name, &entry);
  note_idle(entry);
  return entry;
}

void ClipCache::note_idle(Entry& entry) {
  if (entry.clip || std::exchange(entry.idle, true)) return;
  // Two, so that the line shrinks again after many streams have ended.
  for (int turn = 0; turn < 2 && idle_.size() > 64; ++turn) {
    Entry& oldest = *idle_.front();
    idle_.pop_front();
    oldest.idle = !oldest.clip && !oldest.streams.expired();
    if (oldest.idle) idle_.push_back(&oldest);
    if (oldest.idle || oldest.clip) continue;
    for (const auto& spelling : oldest.names) spellings_.erase(spelling.first);
    entries_.erase(entries_.find(oldest.sound.path));
  }
  idle_.push_back(&entry);
  shrink_if_sparse(spellings_);
}

const ClipCache::Entry* ClipCache::find(const Clip& clip) const {
  const auto found = by_clip_.lower_bound({identity(clip), nullptr});
  return found != by_clip_.end() && found->first == identity(clip) ? found->second : nullptr;
}

void ClipCache::put(Entry& entry, Clip clip, bool added) {
  drop(entry);
  if (!clip) return;
  by_clip_.emplace(identity(clip), &entry);
  entry.place = cached_.size();
  cached_.push_back(&entry);
  entry.clip = std::move(clip);
  entry.added = added;
  touch(entry);
}

void ClipCache::drop(Entry& entry) {
  if (!entry.clip) return;
  by_clip_.erase({identity(entry.clip), &entry});
  cached_[entry.place] = cached_.back();
  cached_[entry.place]->place = entry.place;
  cached_.pop_back();
  if (cached_.capacity() > 4096 && cached_.capacity() > 8 * cached_.size()) cached_.shrink_to_fit();
  entry.clip = {};
  entry.added = entry.preloaded = false;
  note_idle(entry);
}

void ClipCache::unload_clip(Mixer& mixer, Entry& entry) {
  for (const auto& spelling : entry.names) stop_arranged(mixer, spelling.first);
  if (entry.clip) stop_unloaded(mixer, entry.clip);
  drop(entry);
}

void ClipCache::unload(Mixer& mixer, Entry& entry) {
  for (const auto& spelling : entry.names) stop_unloaded(mixer, spelling.first);
  unload_clip(mixer, entry);
}

void ClipCache::unload_all(Mixer& mixer) {
  while (!cached_.empty()) unload_clip(mixer, *cached_.back());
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
  loads_since_trim_ = 0;
  const auto failed = [](const Entry* entry) {
    return !entry->added && entry->clip.state() == LoadState::failed;
  };
  std::vector<Entry*> going;
  std::ranges::copy_if(cached_, std::back_inserter(going),
                       [&](const Entry* entry) { return failed(entry) || (excess > 0 && evictable(entry)); });
  std::ranges::sort(going, {}, &Entry::last_used);
  for (Entry* entry : going) {
    if (excess == 0 && !failed(entry)) continue;
    excess -= std::min(excess, entry->clip.bytes());
    drop(*entry);
  }
}

}  // namespace mixtide::detail
