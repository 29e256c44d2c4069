#include "io/src/files/decode/chunks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/src/files/bytes.hpp"

namespace mixtide::detail {
namespace {

// What programs state when they cannot know the length: 0, or about the most that 31 or 32 bits hold.
bool is_placeholder(std::uint64_t size) {
  return size == 0 || (size >= 0x7eff0000 && size <= 0x80000000) ||
         (size >= 0xffff0000 && size <= UINT32_MAX);
}

}  // namespace

bool is_wav(std::string_view head) {
  return (head.starts_with("RIFF") || head.starts_with("RIFX") || head.starts_with("RF64")) &&
         has_at(head, 8, "WAVE");
}

bool is_aiff(std::string_view head) {
  return head.starts_with("FORM") && (has_at(head, 8, "AIFF") || has_at(head, 8, "AIFC"));
}

Result<Payload> prepare_chunks(ByteSource& source, Warnings& warnings) {
  constexpr int most_chunks = 4096;
  constexpr std::uint64_t mpeg_tag = 0x55;
  const std::string head = source.peek(0, 12);
  const std::endian order =
      head.starts_with("RIFX") || is_aiff(head) ? std::endian::big : std::endian::little;
  const bool finished = get_number(head, 4, 4, order) + 8 == static_cast<std::uint64_t>(source.size());

  std::optional<std::uint64_t> long_size;
  bool mpeg = false;
  std::int64_t at = 12;
  for (int count = 0; count < most_chunks; ++count) {
    const std::string chunk = source.peek(at, 24);
    if (chunk.size() < 8) break;
    std::uint64_t size = get_number(chunk, 4, 4, order);
    if (chunk.starts_with("ds64")) long_size = get_number(chunk, 16, 8);
    if (chunk.starts_with("fmt ")) mpeg = get_number(chunk, 8, 2, order) == mpeg_tag;
    if (!chunk.starts_with(is_aiff(head) ? "SSND" : "data")) {
      at += 8 + size + size % 2;
      continue;
    }

    const std::uint64_t present = source.size() - at - 8;
    if (long_size) size = *long_size;
    if (!long_size && is_placeholder(size) && (!finished || size > present)) {
      size = present;
      source.patch(at + 4, number_bytes(std::min<std::uint64_t>(size, UINT32_MAX), 4, order));
      if (size > UINT32_MAX) warnings.add("the header states no length, so only the first 4 GiB are read");
    } else if (size > present) {
      warnings.add_damage(
          fmt::format("the file is cut short: it holds {} of its {} bytes of audio", present, size));
    }
    if (!mpeg) return Payload::samples;
    source.narrow(at + 8, std::min(size, present));
    return Payload::mpeg;
  }
  if (!finished && source.size() < 8 + static_cast<std::int64_t>(get_number(head, 4, 4, order))) {
    return bad_file("the file is cut short inside its header, before any audio");
  }
  return Payload::samples;  // libsndfile copes with some misaligned chunks, and names what it cannot.
}

}  // namespace mixtide::detail
