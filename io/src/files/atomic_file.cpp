#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <system_error>

#include <mixtide/atomic_file.hpp>

#include "io/src/files/descriptor.hpp"
#include "io/src/files/errors.hpp"

namespace mixtide {
namespace {

namespace fs = std::filesystem;
using detail::Descriptor;
using detail::uninterrupted;

/// Where a chain of symbolic links ends, whether or not a file is there yet. Nothing for a name of one of the
/// process's open descriptors, such as /dev/stdout, whose file is not ours to replace.
std::optional<fs::path> follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int link = 0; link < most_links && fs::is_symlink(path, error); ++link) {
    if (fs::canonical(path.parent_path(), error).native().starts_with("/proc/")) return std::nullopt;
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

}  // namespace

class AtomicFile::State {
 public:
  explicit State(fs::path path) : path_(std::move(path)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { discard(); }

  Result<> open() {
    if (path_.empty()) return Error(ErrorCode::output, "the output's name is empty");
    std::error_code error;
    // Absolute, so that the commit does not depend on the working folder staying the same.
    target_ = fs::absolute(path_, error);
    struct stat old{};
    const bool exists = ::stat(target_.c_str(), &old) == 0;
    if (!exists && errno != ENOENT) return fail(errno);
    if (S_ISDIR(old.st_mode) || !path_.has_filename()) return fail("it is a folder");
    if (exists && ::faccessat(AT_FDCWD, target_.c_str(), W_OK, AT_EACCESS) != 0) return fail(errno);

    const std::optional<fs::path> place = follow_links(target_);
    if (!place || (exists && !S_ISREG(old.st_mode))) return open_for_device(S_ISCHR(old.st_mode));
    target_ = *place;
    return open_temporary(exists ? &old : nullptr);
  }

  Result<> write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
    if (failure_) return *failure_;
    while (!bytes.empty()) {
      const ssize_t count =
          uninterrupted([&] { return ::pwrite(*file_, bytes.data(), bytes.size(), offset); });
      if (count <= 0) return fail(count < 0 ? errno : ENOSPC);
      bytes = bytes.subspan(count);
      offset += count;
      size_ = std::max(size_, offset);
    }
    return {};
  }

  Result<> read_at(std::uint64_t offset, std::span<std::byte> bytes) {
    if (failure_) return *failure_;
    while (!bytes.empty()) {
      const ssize_t count = read_some(offset, bytes);
      if (count <= 0) return fail(count < 0 ? errno : EIO);
      bytes = bytes.subspan(count);
      offset += count;
    }
    return {};
  }

  std::uint64_t size() const { return size_; }

  Result<> publish() {
    if (failure_) return *failure_;
    if (!temporary_.empty() && ::rename(temporary_.c_str(), target_.c_str()) != 0) return fail(errno);
    temporary_.clear();
    return {};
  }

  Result<> commit() {
    if (failure_) return *failure_;
    if (spooled_) {
      if (Result<> sent = send_spool(); !sent) return sent;
    } else {
      // Some file systems report a full disk only here. EINVAL is one that has no way to flush.
      if (uninterrupted([&] { return ::fsync(*file_); }) != 0 && errno != EINVAL) return fail(errno);
      if (Result<> named = publish(); !named) return named;
    }
    fail("it has already been committed");
    return {};
  }

 private:
  ssize_t read_some(std::uint64_t offset, std::span<std::byte> bytes) {
    return uninterrupted([&] { return ::pread(*file_, bytes.data(), bytes.size(), offset); });
  }

  Result<> open_temporary(const struct stat* old) {
    static std::atomic<unsigned> counter;
    fs::path name;
    do {
      // Not made from the target's name, which may already be as long as a name can be.
      name = target_.parent_path() / fmt::format(".mixtide-{}-{}.tmp", ::getpid(), counter++);
      file_ = Descriptor(::open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666));
    } while (!file_ && errno == EEXIST);
    if (!file_) return errno == ENOENT ? fail("its folder does not exist") : fail(errno);
    temporary_ = name;
    if (old != nullptr) {
      // Only root may give a file away, and some file systems have no permissions; neither stops the write.
      std::ignore = ::fchown(*file_, old->st_uid, -1);
      std::ignore = ::fchown(*file_, -1, old->st_gid);
      std::ignore = ::fchmod(*file_, old->st_mode & 0777);
    }
    return {};
  }

  // A pipe or terminal cannot go back to fill in a header, so its bytes wait in a nameless file.
  Result<> open_for_device(bool may_seek) {
    if (may_seek) {
      file_ = Descriptor(::open(target_.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
      if (!file_) return fail(errno);
      if (::lseek(*file_, 0, SEEK_SET) == 0) return {};
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool(std::tmpfile(), std::fclose);
    if (!spool) return fail(errno);
    file_ = Descriptor(::fcntl(::fileno(spool.get()), F_DUPFD_CLOEXEC, 0));
    if (!file_) return fail(errno);
    spooled_ = true;
    return {};
  }

  Result<> send_spool() {
    const Descriptor device(::open(target_.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (!device) return errno == ENXIO ? fail("nothing is reading from it") : fail(errno);
    if (::fcntl(*device, F_SETFL, O_APPEND) != 0) return fail(errno);
    std::array<std::byte, 16384> bytes{};
    for (std::uint64_t sent = 0; sent < size_;) {
      ssize_t count = read_some(sent, bytes);
      if (count > 0) count = uninterrupted([&] { return ::write(*device, bytes.data(), count); });
      if (count <= 0) return fail(count < 0 ? errno : EIO);
      sent += count;
    }
    return {};
  }

  Error fail(int cause) { return fail(std::generic_category().message(cause)); }

  // The temporary goes at once, to give a full disk its room back.
  Error fail(const std::string& cause) {
    discard();
    return failure_.emplace(ErrorCode::output, detail::about(path_.string(), "cannot be written: " + cause));
  }

  void discard() {
    file_ = Descriptor();
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
    temporary_.clear();
  }

  fs::path path_;  // As the caller spelled it, for messages.
  fs::path target_;
  fs::path temporary_;
  Descriptor file_;
  bool spooled_ = false;
  std::uint64_t size_ = 0;
  std::optional<Error> failure_;
};

Result<AtomicFile> AtomicFile::create(const fs::path& path) {
  auto state = std::make_unique<State>(path);
  if (const Result<> opened = state->open(); !opened) return opened.error();
  return AtomicFile(std::move(state));
}

AtomicFile::AtomicFile(std::unique_ptr<State> state) : state_(std::move(state)) {}
AtomicFile::AtomicFile(AtomicFile&&) noexcept = default;
AtomicFile& AtomicFile::operator=(AtomicFile&&) noexcept = default;
AtomicFile::~AtomicFile() = default;

Result<> AtomicFile::write(std::string_view bytes) {
  return write_at(size(), std::as_bytes(std::span(bytes)));
}

Result<> AtomicFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
  return state_->write_at(offset, bytes);
}

Result<> AtomicFile::read_at(std::uint64_t offset, std::span<std::byte> bytes) {
  return state_->read_at(offset, bytes);
}

std::uint64_t AtomicFile::size() const {
  return state_->size();
}

Result<> AtomicFile::publish() {
  return state_->publish();
}

Result<> AtomicFile::commit() {
  return state_->commit();
}

Result<> write_file_atomically(const fs::path& path, std::string_view bytes) {
  Result<AtomicFile> file = AtomicFile::create(path);
  if (!file) return file.error();
  if (Result<> written = file->write(bytes); !written) return written;
  return file->commit();
}

}  // namespace mixtide
