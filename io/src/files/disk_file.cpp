#include <fcntl.h>
#include <sys/stat.h>

#include <system_error>

#include <mixtide/file_reader.hpp>

#include "io/src/files/descriptor.hpp"
#include "io/src/files/errors.hpp"

namespace mixtide {
namespace {

using detail::about;
using detail::Descriptor;

Error system_failure(const std::string& name, int cause) {
  if (cause == ENOENT || cause == ENOTDIR) return {ErrorCode::not_found, about(name, "no such file")};
  return {ErrorCode::bad_file, about(name, "cannot be read: " + std::generic_category().message(cause))};
}

// Reads rather than maps, since touching a mapped file that has been truncated raises SIGBUS.
class DiskFile final : public File {
 public:
  DiskFile(Descriptor descriptor, std::uint64_t size, std::string name)
      : descriptor_(std::move(descriptor)), size_(size), name_(std::move(name)) {}

  std::uint64_t size() const override { return size_; }

  Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
    std::size_t done = 0;
    while (done < bytes.size() && offset < size_) {
      const ssize_t count = detail::uninterrupted(
          [&] { return ::pread(*descriptor_, bytes.data() + done, bytes.size() - done, offset + done); });
      if (count < 0) return system_failure(name_, errno);
      if (count == 0) break;
      done += count;
    }
    return done;
  }

 private:
  Descriptor descriptor_;
  std::uint64_t size_;
  std::string name_;
};

}  // namespace

Result<std::unique_ptr<File>> open_file(const std::filesystem::path& path) {
  std::string name = path.string();
  if (name.empty()) return Error(ErrorCode::not_found, "the file name is empty");
  if (name.find('\0') != std::string::npos) return system_failure(name, ENOENT);
  // Without O_NONBLOCK, opening a pipe waits for its writer. Regular files ignore the flag.
  Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!descriptor || ::fstat(*descriptor, &status) != 0) return system_failure(name, errno);
  if (S_ISDIR(status.st_mode)) return Error(ErrorCode::bad_file, about(name, "is a folder, not a file"));
  if (!S_ISREG(status.st_mode)) {
    return Error(ErrorCode::bad_file, about(name, "is a pipe or a device, not a regular file"));
  }
  return {std::make_unique<DiskFile>(std::move(descriptor), status.st_size, std::move(name))};
}

}  // namespace mixtide
