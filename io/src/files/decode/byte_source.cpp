#include "io/src/files/decode/byte_source.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/src/files/bytes.hpp"
#include "io/src/files/errors.hpp"

namespace mixtide::detail {

ByteSource::ByteSource(std::unique_ptr<File> file, std::string name)
    : file_(std::move(file)),
      name_(std::move(name)),
      file_size_(std::min<std::uint64_t>(file_->size(), INT64_MAX / 2)),
      size_(file_size_) {}

void ByteSource::reset() {
  start_ = 0;
  size_ = file_size_;
  position_ = 0;
  patch_.clear();
  buffer_.clear();
}

void ByteSource::narrow(std::int64_t offset, std::int64_t size) {
  offset = std::min(offset, size_);
  start_ += offset;
  size_ = std::min(size, size_ - offset);
  position_ = 0;
}

void ByteSource::patch(std::int64_t offset, std::string bytes) {
  patch_at_ = start_ + offset;
  patch_ = std::move(bytes);
  buffer_.clear();
}

std::int64_t ByteSource::seek(std::int64_t offset, int whence) noexcept {
  const std::int64_t target = seek_target(offset, whence, position_, size_);
  return target < 0 || failure_ ? -1 : position_ = target;
}

std::size_t ByteSource::read(void* bytes, std::size_t count) noexcept {
  std::size_t done = 0;
  while (done < count && position_ < size_ && !failure_) {
    const std::int64_t at = start_ + position_;
    if ((at < buffer_at_ || at >= buffer_at_ + std::ssize(buffer_)) && !fill(at)) break;
    const auto part = std::min<std::size_t>({count - done, static_cast<std::size_t>(size_ - position_),
                                             buffer_.size() - static_cast<std::size_t>(at - buffer_at_)});
    std::memcpy(static_cast<std::byte*>(bytes) + done, &buffer_[at - buffer_at_], part);
    done += part;
    position_ += part;
  }
  return done;
}

std::string ByteSource::peek(std::int64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  const std::int64_t position = std::exchange(position_, offset);
  bytes.resize(read(bytes.data(), count));
  position_ = position;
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
  for (std::int64_t i = 0; i < std::ssize(patch_); ++i) {
    const std::int64_t at = patch_at_ + i - offset;
    if (at >= 0 && at < std::ssize(buffer_)) buffer_[at] = static_cast<std::byte>(patch_[i]);
  }
  return true;
}

}  // namespace mixtide::detail
