#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mixtide/file_reader.hpp>

namespace mixtide::detail {

/// A File as the C decoders want it: buffered, with a position, and never throwing. A failure looks like the
/// end of the file to them, and is kept for the caller, who must ask after each call into a decoder.
class ByteSource {
 public:
  ByteSource(std::unique_ptr<File> file, std::string name);

  /// Shows the whole file again, as it is on disk, from its start.
  void reset();
  /// Shows only `size` bytes from `offset` on, and goes to their start.
  void narrow(std::int64_t offset, std::int64_t size = INT64_MAX);
  /// Shows `bytes` in place of those at `offset`, to mend one field of a header.
  void patch(std::int64_t offset, std::string bytes);

  std::int64_t size() const { return size_; }
  std::int64_t tell() const { return position_; }
  /// As lseek(): the new position, or -1.
  std::int64_t seek(std::int64_t offset, int whence) noexcept;
  std::size_t read(void* bytes, std::size_t count) noexcept;
  /// Up to `count` bytes from `offset` on, leaving the position alone.
  std::string peek(std::int64_t offset, std::size_t count);

  const std::string& name() const { return name_; }
  /// The first failure of the File, which names it.
  const std::optional<Error>& failure() const { return failure_; }

 private:
  bool fill(std::int64_t offset);

  std::unique_ptr<File> file_;
  std::string name_;
  std::int64_t file_size_;
  std::int64_t start_ = 0;
  std::int64_t size_;
  std::int64_t position_ = 0;
  std::vector<std::byte> buffer_;
  std::int64_t buffer_at_ = 0;  // In the whole file, as is patch_at_.
  std::string patch_;
  std::int64_t patch_at_ = 0;
  std::optional<Error> failure_;
};

}  // namespace mixtide::detail
