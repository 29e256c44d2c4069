#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mixtide/file_reader.hpp>

namespace mixtide::detail {

/// A File as the C decoders want it: buffered, and never throwing. A failure looks like the end of the file
/// to them, and is kept for the caller, who must ask after each call into a decoder.
class ByteSource {
 public:
  ByteSource(std::unique_ptr<File> file, std::string name);

  /// From now on, shows only `size` bytes from `offset` on.
  void narrow(std::int64_t offset, std::int64_t size = INT64_MAX);

  std::int64_t size() const { return size_; }
  /// Copies up to `count` bytes from `offset` on, and gives their number.
  std::size_t read(std::int64_t offset, void* bytes, std::size_t count) noexcept;
  /// The same, as a string.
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
  std::vector<std::byte> buffer_;
  std::int64_t buffer_at_ = 0;  // In the whole file.
  std::optional<Error> failure_;
};

}  // namespace mixtide::detail
