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

inline std::uint64_t get_big(std::string_view bytes, std::size_t at, std::size_t size) {
  return get_number(bytes, at, size, std::endian::big);
}

inline std::string number_bytes(std::uint64_t value, std::size_t size,
                                std::endian order = std::endian::little) {
  std::string bytes(size, '\0');
  for (std::size_t i = 0; i < size; ++i) {
    bytes[order == std::endian::big ? size - 1 - i : i] = static_cast<char>(value >> (8 * i));
  }
  return bytes;
}

inline std::string big_bytes(std::uint64_t value, std::size_t size) {
  return number_bytes(value, size, std::endian::big);
}

/// A chunk of WAV or AIFF, padded to an even size.
inline std::string chunk_bytes(std::string_view id, const std::string& body,
                               std::endian order = std::endian::little) {
  return std::string(id) + number_bytes(body.size(), 4, order) + body + std::string(body.size() % 2, '\0');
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
