#include "io/web/module/file_header.hpp"

#include <cstring>

namespace mixtide::web {
namespace {

template <class... Plain>
void put_bytes(std::string& bytes, const Plain&... values) {
  static_assert((std::is_trivially_copyable_v<Plain> && ...));
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

template <class... Plain>
void take_bytes(std::string_view& bytes, Plain&... values) {
  (bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&values), sizeof values)), ...);
}

}  // namespace

std::string pack(const FileHeader& header) {
  std::string bytes;
  put_bytes(bytes, header.format, header.frames, header.bits, header.bytes);
  for (const Marker& marker : header.markers) {
    put_bytes(bytes, marker.time, marker.name.size());
    bytes += marker.name;
  }
  return bytes;
}

FileHeader unpack(std::string_view bytes) {
  FileHeader header;
  take_bytes(bytes, header.format, header.frames, header.bits, header.bytes);
  for (std::size_t size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
    Marker& marker = header.markers.emplace_back();
    take_bytes(bytes, marker.time, size);
    marker.name = bytes.substr(0, size);
  }
  return header;
}

}  // namespace mixtide::web
