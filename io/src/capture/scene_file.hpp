#pragma once

#include <span>
#include <string>
#include <string_view>

#include <mixtide/atomic_file.hpp>

namespace mixtide::detail {

/// A scene that grows on disk, and is whole JSON at every moment, whenever the process is killed.
///
/// A kill can cut a write short, but only between pages. So the members that change are kept within the first
/// page. The file ends in an open `//` comment, which hides new events until one small write takes it away.
class SceneFile {
 public:
  /// The most that a head may hold.
  static constexpr std::size_t head_bytes = 4095;

  explicit SceneFile(AtomicFile file) : file_(std::move(file)) {}

  /// Replaces an earlier file of this name. `head` is all that comes before the key "events".
  Result<> start(std::string head, std::string_view first_event);
  Result<> set_head(std::string head);
  /// Each event is one line of JSON.
  Result<> append(std::span<const std::string> events);
  /// Takes the comment away, and flushes the file to disk.
  Result<> finish();

 private:
  std::uint64_t size() const { return file_.size(); }
  Result<> write_at(std::uint64_t offset, std::string_view text);

  AtomicFile file_;
};

}  // namespace mixtide::detail
