#pragma once

#include <vector>

#include <mixtide/clip.hpp>
#include <mixtide/stream.hpp>

namespace mixtide {
namespace detail {
class Scheduler;
}

/// Loads under way, for a loading screen. It holds its clips in the cache for as long as it is kept.
class MIXTIDE_API Preload {
 public:
  /// Nothing to load.
  Preload() = default;
  /// Follows these clips.
  explicit Preload(std::vector<Clip> clips) : clips_(std::move(clips)) {}

  /// The share of the files that have loaded or failed, 0..1.
  float progress() const noexcept;
  /// True once all have.
  bool done() const noexcept;
  /// Blocks until done(), and fails with the first error if there is one.
  Result<> wait() const;
  /// The failures so far.
  std::vector<Error> errors() const;
  /// One clip for each file that is not streamed, in the order asked for.
  const std::vector<Clip>& clips() const noexcept { return clips_; }

 private:
  friend class Engine;
  Preload(std::vector<Clip> clips, detail::Scheduler& scheduler)
      : clips_(std::move(clips)), scheduler_(&scheduler) {}

  std::vector<Clip> clips_;
  std::vector<Stream> streams_;
  detail::Scheduler* scheduler_ = nullptr;  // Null for the platform's own.
};

}  // namespace mixtide
