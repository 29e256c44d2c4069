// Numbers in file headers.
#pragma once

#include <bit>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace mixtide::detail {

/// The unsigned number in `size` bytes from `at` on; 0 if they are not all there.
inline std::uint64_t get_number(std::string_view bytes, std::size_t at, std::size_t size,
                                std::endian order = std::endian::little) {
  if (at + size > bytes.size()) return 0;
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size; ++i) {
    value =
        value << 8U | static_cast<unsigned char>(bytes[at + (order == std::endian::big ? i : size - 1 - i)]);
  }
  return value;
}

inline std::string number_bytes(std::uint64_t value, std::size_t size,
                                std::endian order = std::endian::little) {
  std::string bytes(size, '\0');
  for (std::size_t i = 0; i < size; ++i) {
    bytes[order == std::endian::big ? size - 1 - i : i] = static_cast<char>(value >> (8 * i));
  }
  return bytes;
}

inline bool has_at(std::string_view bytes, std::size_t at, std::string_view mark) {
  return at <= bytes.size() && bytes.substr(at).starts_with(mark);
}

/// Where an fseek() would land. Negative if that is no place in a file.
inline std::int64_t seek_target(std::int64_t offset, int whence, std::int64_t position, std::int64_t size) {
  const std::int64_t from = whence == SEEK_CUR ? position : whence == SEEK_END ? size : 0;
  return offset > INT64_MAX - from ? -1 : from + offset;
}

}  // namespace mixtide::detail
