#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include <mixtide/export.h>
#include <mixtide/result.hpp>

namespace mixtide {
namespace detail {
class SceneFile;
}  // namespace detail

/// A file that appears under its name only when complete. Until commit() succeeds, an earlier file of that
/// name stays as it was. A replaced file keeps its permissions, and a symbolic link keeps pointing at the new
/// content. A device or pipe, such as /dev/null, is never replaced: commit() sends it the bytes.
/// One thread at a time. Failures are `output`, and name the path and the cause.
class MIXTIDE_API AtomicFile {
 public:
  /// Starts an empty file. Its folder must exist.
  [[nodiscard]] static Result<AtomicFile> create(const std::filesystem::path& path);

  /// A file that has been moved from can only be assigned to or destroyed.
  AtomicFile(AtomicFile&& other) noexcept;
  AtomicFile& operator=(AtomicFile&& other) noexcept;
  /// Without commit(), discards what was written.
  ~AtomicFile();

  /// Appends, unbuffered.
  Result<> write(std::string_view bytes);
  /// Writes at a place of the caller's choice, to fill in a header for instance.
  Result<> write_at(std::uint64_t offset, std::span<const std::byte> bytes);
  /// Reads back what was written, which a device such as /dev/null cannot.
  Result<> read_at(std::uint64_t offset, std::span<std::byte> bytes);
  /// The length so far, in bytes.
  std::uint64_t size() const;
  /// Flushes the file to disk and gives it its name. Fails if any write did.
  [[nodiscard]] Result<> commit();

 private:
  friend class detail::SceneFile;
  /// Gives the file its name now, and leaves it open for more.
  Result<> publish();

  class State;
  explicit AtomicFile(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// Creates, writes and commits an AtomicFile.
[[nodiscard]] MIXTIDE_API Result<> write_file_atomically(const std::filesystem::path& path,
                                                         std::string_view bytes);

}  // namespace mixtide
