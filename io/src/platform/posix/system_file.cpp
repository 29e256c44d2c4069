#include "io/src/platform/system_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <tuple>

namespace mixtide::detail {
namespace {

std::error_code last_error() {
  return {errno, std::generic_category()};
}

/// Makes a system call, again if a signal interrupts it.
template <class Call>
auto system_call(std::error_code& error, const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  error = result < 0 ? last_error() : std::error_code();
  return result;
}

template <class Call>
std::size_t transfer(std::error_code& error, const Call& call) {
  return std::max<ssize_t>(system_call(error, call), 0);
}

int open_descriptor(const std::filesystem::path& path, int flags, std::error_code& error, mode_t mode = 0) {
  return system_call(error, [&] { return ::open(path.c_str(), flags | O_NOCTTY | O_CLOEXEC, mode); });
}

FileKind kind_of(const struct stat& status) {
  if (S_ISREG(status.st_mode)) return FileKind::regular;
  if (S_ISDIR(status.st_mode)) return FileKind::folder;
  return S_ISCHR(status.st_mode) ? FileKind::device : FileKind::pipe;
}

struct stat status_of(int descriptor) {
  struct stat status{};
  ::fstat(descriptor, &status);
  return status;
}

}  // namespace

Destination find_destination(const std::filesystem::path& path, std::error_code& error) {
  namespace fs = std::filesystem;
  Destination found{fs::absolute(path, error)};
  struct stat status{};
  if (system_call(error, [&] { return ::stat(found.path.c_str(), &status); }) == 0) {
    found.kind = kind_of(status);
    if (found.kind == FileKind::folder) return found;
#ifdef __ANDROID__
    constexpr int as_effective_user = 0;  // Android refuses the flag.
#else
    constexpr int as_effective_user = AT_EACCESS;
#endif
    system_call(error, [&] { return ::faccessat(AT_FDCWD, found.path.c_str(), W_OK, as_effective_user); });
    if (error || found.kind != FileKind::regular) return found;
  }
  if (error && error != std::errc::no_such_file_or_directory) return found;
  error.clear();

  constexpr int most_links = 40;
  std::error_code ignored;
  fs::path place = found.path;
  for (int link = 0; link < most_links && fs::is_symlink(place, ignored); ++link) {
    // One of the process's open descriptors, such as /dev/stdout, whose file is not ours to replace.
    if (fs::canonical(place.parent_path(), ignored).native().starts_with("/proc/"))
      return {found.path, FileKind::pipe};
    place = place.parent_path() / fs::read_symlink(place, ignored);
  }
  return {place, found.kind};
}

FileStamp stamp_of(const std::filesystem::path& path) {
  std::error_code missing;
  const FileStamp stamp{
      static_cast<std::int64_t>(std::filesystem::last_write_time(path, missing).time_since_epoch().count()),
      std::filesystem::file_size(path, missing)};
  return missing ? FileStamp{} : stamp;
}

SystemFile::~SystemFile() {
  if (*this) ::close(handle_);
}

SystemFile SystemFile::open_to_read(const std::filesystem::path& path, std::error_code& error) {
  // Regular files ignore O_NONBLOCK.
  return SystemFile(open_descriptor(path, O_RDONLY | O_NONBLOCK, error));
}

SystemFile SystemFile::create(const std::filesystem::path& path, const Destination& replaces,
                              std::error_code& error) {
  struct stat old{};
  const bool inherits = ::stat(replaces.path.c_str(), &old) == 0;
  SystemFile file(open_descriptor(path, O_RDWR | O_CREAT | O_EXCL, error, inherits ? 0600 : 0666));
  if (file && inherits) {
    // Only root may give a file away, and some file systems have no permissions; neither stops the write.
    std::ignore = ::fchown(file.handle_, old.st_uid, -1);
    std::ignore = ::fchown(file.handle_, -1, old.st_gid);
    std::ignore = ::fchmod(file.handle_, old.st_mode & 0777);
  }
  return file;
}

SystemFile SystemFile::create_nameless(std::error_code& error) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  return SystemFile(
      system_call(error, [&] { return file ? ::fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0) : -1; }));
}

SystemFile SystemFile::open_device(const std::filesystem::path& path, std::error_code& error) {
  SystemFile file(open_descriptor(path, O_WRONLY, error));
  if (file && ::lseek(file.handle_, 0, SEEK_SET) == 0) return file;
  return {};
}

SystemFile SystemFile::open_stream(const std::filesystem::path& path, std::error_code& error) {
  // Opening must not wait for a reader, but writing must.
  SystemFile file(open_descriptor(path, O_WRONLY | O_NONBLOCK, error));
  if (file) system_call(error, [&] { return ::fcntl(file.handle_, F_SETFL, O_APPEND); });
  return file;
}

FileKind SystemFile::kind() const {
  return kind_of(status_of(handle_));
}

std::uint64_t SystemFile::size() const {
  return status_of(handle_).st_size;
}

std::size_t SystemFile::read_at(std::uint64_t offset, std::span<std::byte> bytes,
                                std::error_code& error) const {
  return transfer(error, [&] { return ::pread(handle_, bytes.data(), bytes.size(), offset); });
}

std::size_t SystemFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes,
                                 std::error_code& error) const {
  return transfer(error, [&] { return ::pwrite(handle_, bytes.data(), bytes.size(), offset); });
}

std::size_t SystemFile::append(std::span<const std::byte> bytes, std::error_code& error) const {
  return transfer(error, [&] { return ::write(handle_, bytes.data(), bytes.size()); });
}

void SystemFile::flush(std::error_code& error) const {
  system_call(error, [&] { return ::fsync(handle_); });
  if (error == std::errc::invalid_argument) error.clear();  // A file system that has no way to flush.
}

void SystemFile::rename(const std::filesystem::path& from, const std::filesystem::path& to,
                        std::error_code& error) const {
  system_call(error, [&] { return ::rename(from.c_str(), to.c_str()); });
}

}  // namespace mixtide::detail
