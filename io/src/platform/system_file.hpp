// Files as the operating system has them. A failure sets `error`, which is a std::errc wherever one fits.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <system_error>
#include <utility>

#include <mixtide/export.h>

namespace mixtide::detail {

enum class FileKind { absent, regular, folder, device, pipe };

/// What is at a name that is about to be written.
struct Destination {
  std::filesystem::path path;  ///< Absolute, and for a file past its symbolic links.
  FileKind kind = FileKind::absent;
};
/// Fails for a file that may not be written.
Destination find_destination(const std::filesystem::path& path, std::error_code& error);

/// Changes when a file is saved, as finely as its file system keeps time. All zero if there is none.
struct FileStamp {
  std::int64_t time = 0;
  std::uint64_t size = 0;
  bool operator==(const FileStamp&) const = default;
};
MIXTIDE_API FileStamp stamp_of(const std::filesystem::path& path);

/// An open file, or none. It keeps nobody from reading, replacing or deleting the file.
class SystemFile {
 public:
  SystemFile() = default;
  SystemFile(SystemFile&& other) noexcept : handle_(std::exchange(other.handle_, none)) {}
  SystemFile& operator=(SystemFile&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~SystemFile();
  explicit operator bool() const { return handle_ != none; }

  /// Does not wait for a pipe's writer. A folder opens too.
  static SystemFile open_to_read(const std::filesystem::path& path, std::error_code& error);
  /// A new file, to read and write, with the owner and permissions of the one that it is to replace.
  static SystemFile create(const std::filesystem::path& path, const Destination& replaces,
                           std::error_code& error);
  /// A new file that vanishes when it is closed.
  static SystemFile create_nameless(std::error_code& error);
  /// For write_at(). None, with no error, if the device cannot seek.
  static SystemFile open_device(const std::filesystem::path& path, std::error_code& error);
  /// A device or pipe, for append(). A pipe that has no reader is `no_such_device_or_address`.
  static SystemFile open_stream(const std::filesystem::path& path, std::error_code& error);

  FileKind kind() const;
  std::uint64_t size() const;

  /// These give the number of bytes done, which may be fewer than asked for.
  std::size_t read_at(std::uint64_t offset, std::span<std::byte> bytes, std::error_code& error) const;
  std::size_t write_at(std::uint64_t offset, std::span<const std::byte> bytes, std::error_code& error) const;
  std::size_t append(std::span<const std::byte> bytes, std::error_code& error) const;

  /// Waits until what was written is on the disk.
  void flush(std::error_code& error) const;
  /// Gives a file from create(), now at `from`, the place of any file at `to`, in one step. It stays open.
  void rename(const std::filesystem::path& from, const std::filesystem::path& to,
              std::error_code& error) const;

 private:
  static constexpr std::intptr_t none = -1;
  explicit SystemFile(std::intptr_t handle) : handle_(handle) {}

  std::intptr_t handle_ = none;  // A descriptor or a HANDLE.
};

}  // namespace mixtide::detail
