#include "io/src/files/id3.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/src/files/bytes.hpp"
#include "io/src/files/cue_points.hpp"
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

std::string sync_safe_bytes(std::size_t size) {
  std::string bytes;
  for (const unsigned shift : {21, 14, 7, 0}) bytes += static_cast<char>((size >> shift) % 128);
  return bytes;
}

// An encoding, then text in it: Latin-1, UTF-16 with byte order marks, big-endian UTF-16, or UTF-8.
std::string id3_text(std::string_view body) {
  if (body.starts_with('\3')) return std::string(body.substr(1));
  const std::size_t width = body.starts_with('\1') || body.starts_with('\2') ? 2 : 1;
  std::endian order = std::endian::big;
  std::string text;
  for (std::size_t at = 1; at + width <= body.size(); at += width) {
    std::uint64_t code = get_number(body, at, width, order);
    if (code == 0xfffe) order = order == std::endian::big ? std::endian::little : std::endian::big;
    if (code == 0xfffe || code == 0xfeff) continue;
    if (code / 0x400 == 0x36)
      code = 0x10000 + code % 0x400 * 0x400 + get_number(body, at += 2, 2, order) % 0x400;
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(more == 0 ? code : (0xff80U >> more) | (code >> (6 * more)));
    for (unsigned i = more; i-- > 0;) text += static_cast<char>(0x80U | (code >> (6 * i)) % 64);
  }
  return text;
}

// A name, a NUL and a value.
std::string as_comment(std::string_view body) {
  std::string comment = id3_text(body);
  if (const std::size_t end = comment.find('\0'); end != std::string::npos) comment[end] = '=';
  return comment;
}

std::int64_t frame_size(std::string_view frame, int version) {
  return version == 4 ? sync_safe(frame, 4) : static_cast<std::int64_t>(get_big(frame, 4, 4));
}

// An id, a NUL, four numbers of which the first is the start in milliseconds, and frames of its own.
void keep_chapter(std::string_view body, int version, int number, std::vector<std::string>& tags) {
  const std::size_t id_end = body.find('\0');
  if (id_end == std::string_view::npos || id_end + 17 > body.size()) return;
  std::string name(body.substr(0, id_end));
  for (std::uint64_t at = id_end + 17; at + id3_header_bytes < body.size();) {
    const std::int64_t size = frame_size(body.substr(at), version);
    const std::string text = id3_text(body.substr(at + id3_header_bytes, size));
    if (has_at(body, at, "TIT2") && text[0] != '\0') name = text;
    at += id3_header_bytes + size;
  }
  const std::uint64_t ms = get_big(body, id_end + 1, 4);
  keep_tag(fmt::format("CHAPTER{}={}.{:03}", number, ms / 1000, ms % 1000), tags);
  keep_tag(fmt::format("CHAPTER{}NAME={}", number, name), tags);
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
  int chapters = 0;
  for (std::int64_t at = offset + id3_header_bytes; at < end;) {
    const std::string frame = source.peek(at, id3_header_bytes);
    if (frame.size() < id3_header_bytes || frame[0] == 0) break;
    const std::int64_t size = frame_size(frame, head[3]);
    at += id3_header_bytes;
    if (frame.starts_with("TXXX") && size <= longest) keep_tag(as_comment(source.peek(at, size)), tags);
    if (frame.starts_with("CHAP"))
      keep_chapter(source.peek(at, std::min(size, 8 * longest)), head[3], chapters++, tags);
    at += size;
  }
}

std::string id3_for(std::vector<std::string> tags, const std::vector<Marker>& chapters) {
  // Only version 4 takes UTF-8, but more programs read 3. Without chapters no frame is so long that their
  // sizes differ.
  const auto frame = [](std::string_view id, const std::string& body) {
    return std::string(id) + sync_safe_bytes(body.size()) + std::string(2, '\0') + body;
  };
  std::ranges::move(chapter_tags(chapters, true), std::back_inserter(tags));
  std::string frames;
  for (std::string& tag : tags) {
    std::ranges::replace(tag, '=', '\0');
    frames += frame("TXXX", '\0' + tag);
  }
  const auto start_of = [&](std::size_t i) {
    return big_bytes(std::llround(1000 * chapters[std::min(i, chapters.size() - 1)].time.count()), 4);
  };
  for (std::size_t i = 0; i < chapters.size(); ++i) {
    frames += frame("CHAP", fmt::format("ch{}", i) + '\0' + start_of(i) + start_of(i + 1) +
                                big_bytes(UINT64_MAX, 8) + frame("TIT2", '\3' + chapters[i].name));
  }
  if (frames.empty()) return {};
  return (chapters.empty() ? "ID3\3" : "ID3\4") + big_bytes(0, 2) + sync_safe_bytes(frames.size()) + frames;
}

}  // namespace mixtide::detail
