#include "io/src/files/decode/byte_source.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/src/files/errors.hpp"

namespace mixtide::detail {

ByteSource::ByteSource(std::unique_ptr<File> file, std::string name)
    : file_(std::move(file)),
      name_(std::move(name)),
      file_size_(std::min<std::uint64_t>(file_->size(), INT64_MAX / 2)),
      size_(file_size_) {}

void ByteSource::narrow(std::int64_t offset, std::int64_t size) {
  offset = std::min(offset, size_);
  start_ += offset;
  size_ = std::min(size, size_ - offset);
}

std::size_t ByteSource::read(std::int64_t offset, void* bytes, std::size_t count) noexcept {
  if (offset < 0 || offset >= size_) return 0;
  count = std::min<std::uint64_t>(count, size_ - offset);
  std::size_t done = 0;
  while (done < count && !failure_) {
    const std::int64_t at = start_ + offset + done;
    if ((at < buffer_at_ || at >= buffer_at_ + std::ssize(buffer_)) && !fill(at)) break;
    const auto part = std::min<std::size_t>(count - done, buffer_at_ + std::ssize(buffer_) - at);
    std::memcpy(static_cast<std::byte*>(bytes) + done, &buffer_[at - buffer_at_], part);
    done += part;
  }
  return done;
}

std::string ByteSource::peek(std::int64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(read(offset, bytes.data(), count));
  return bytes;
}

bool ByteSource::fill(std::int64_t offset) {
  constexpr std::int64_t buffer_bytes = 16384;
  const auto count = without_exceptions(ErrorCode::bad_file, name_, [&] {
    buffer_.resize(std::min(buffer_bytes, file_size_ - offset));
    return file_->read(offset, buffer_);
  });
  if (!count) {
    failure_ =
        count.error().message().starts_with(name_ + ": ") ? count.error() : about(name_, count.error());
  } else if (*count == 0) {
    failure_.emplace(ErrorCode::bad_file, about(name_, "the file was cut short while it was being read"));
  }
  if (failure_) return false;

  buffer_.resize(std::min(*count, buffer_.size()));
  buffer_at_ = offset;
  return true;
}

}  // namespace mixtide::detail
