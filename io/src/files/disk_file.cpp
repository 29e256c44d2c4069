#include <system_error>

#include <mixtide/file_reader.hpp>

#include "io/src/files/errors.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/platform/system_file.hpp"

namespace mixtide {
namespace {

using detail::about;
using detail::FileKind;
using detail::SystemFile;

Error system_failure(const std::string& name, std::error_code cause) {
  if (cause == std::errc::no_such_file_or_directory || cause == std::errc::not_a_directory)
    return {ErrorCode::not_found, about(name, "no such file")};
  return {ErrorCode::bad_file, about(name, "cannot be read: " + cause.message())};
}

// Reads rather than maps, since touching a mapped file that has been truncated raises SIGBUS.
class DiskFile final : public File {
 public:
  DiskFile(SystemFile file, std::string name)
      : file_(std::move(file)), size_(file_.size()), name_(std::move(name)) {}

  std::uint64_t size() const override { return size_; }

  Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
    std::size_t done = 0;
    while (done < bytes.size() && offset < size_) {
      std::error_code error;
      const std::size_t count = file_.read_at(offset + done, bytes.subspan(done), error);
      if (error) return system_failure(name_, error);
      if (count == 0) break;
      done += count;
    }
    return done;
  }

 private:
  SystemFile file_;
  std::uint64_t size_;
  std::string name_;
};

}  // namespace

Result<std::unique_ptr<File>> open_file(const std::filesystem::path& path) {
  std::string name = detail::text_of(path);
  if (name.empty()) return Error(ErrorCode::not_found, "the file name is empty");
  if (name.find('\0') != std::string::npos)
    return system_failure(name, std::make_error_code(std::errc::no_such_file_or_directory));
  std::error_code error;
  SystemFile file = SystemFile::open_to_read(path, error);
  if (error) return system_failure(name, error);
  const FileKind kind = file.kind();
  if (kind == FileKind::folder) return Error(ErrorCode::bad_file, about(name, "is a folder, not a file"));
  if (kind != FileKind::regular) {
    return Error(ErrorCode::bad_file, about(name, "is a pipe or a device, not a regular file"));
  }
  return {std::make_unique<DiskFile>(std::move(file), std::move(name))};
}

}  // namespace mixtide
