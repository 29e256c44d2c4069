#include "io/src/files/id3.hpp"

#include <algorithm>

#include "io/src/files/bytes.hpp"
#include "io/src/files/tags.hpp"

namespace mixtide::detail {
namespace {

constexpr int id3_header_bytes = 10;  // That of a frame too.

// Seven bits to a byte.
std::int64_t sync_safe(std::string_view bytes, std::size_t at) {
  std::int64_t size = 0;
  for (std::size_t i = at; i < at + 4; ++i) size = size * 128 + get_number(bytes, i, 1) % 128;
  return size;
}

// An encoding, a name, a NUL and a value. Names and values that matter are ASCII, also when they are in
// UTF-16.
std::string as_comment(std::string_view body) {
  const std::size_t width = body.starts_with('\1') || body.starts_with('\2') ? 2 : 1;
  std::string comment;
  for (std::size_t at = 1; at + width <= body.size(); at += width) {
    const auto letter = static_cast<unsigned char>(body[at] | body[at + width - 1]);
    if (letter == 0 && comment.find('=') == std::string::npos) comment += '=';
    if (letter != 0 && letter < 128) comment += static_cast<char>(letter);
  }
  return comment;
}

}  // namespace

std::int64_t id3_bytes(std::string_view head) {
  if (head.size() < id3_header_bytes || !head.starts_with("ID3") || get_number(head, 3, 1) > 4) return 0;
  if ((get_big(head, 6, 4) & 0x80808080U) != 0) return 0;
  const bool has_footer = (head[5] & 0x10) != 0;
  return sync_safe(head, 6) + (has_footer ? 2 : 1) * id3_header_bytes;
}

void read_id3(ByteSource& source, std::int64_t offset, std::vector<std::string>& tags) {
  constexpr std::int64_t longest = 256;
  const std::string head = source.peek(offset, id3_header_bytes);
  const std::int64_t end = offset + id3_bytes(head);
  for (std::int64_t at = offset + id3_header_bytes; at < end;) {
    const std::string frame = source.peek(at, id3_header_bytes);
    if (frame.size() < id3_header_bytes || frame[0] == 0) break;
    const std::int64_t size =
        head[3] == 4 ? sync_safe(frame, 4) : static_cast<std::int64_t>(get_big(frame, 4, 4));
    at += id3_header_bytes;
    if (frame.starts_with("TXXX") && size <= longest) keep_tag(as_comment(source.peek(at, size)), tags);
    at += size;
  }
}

std::string id3_for(const std::vector<std::string>& tags) {
  std::string frames;
  for (std::string tag : tags) {
    std::ranges::replace(tag, '=', '\0');
    frames += "TXXX" + big_bytes(1 + tag.size(), 4) + std::string(3, '\0') + tag;
  }
  if (frames.empty()) return {};
  return "ID3\3" + big_bytes(0, 4) + big_bytes(frames.size() / 128, 1) + big_bytes(frames.size() % 128, 1) +
         frames;
}

}  // namespace mixtide::detail
