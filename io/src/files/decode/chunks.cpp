#include "io/src/files/decode/chunks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/src/files/bytes.hpp"
#include "io/src/files/id3.hpp"

namespace mixtide::detail {
namespace {

// What programs state when they cannot know the length: 0, or about the most that 31 or 32 bits hold.
bool is_placeholder(std::int64_t size) {
  return size == 0 || (size >= 0x7eff0000 && size <= 0x80000000) ||
         (size >= 0xffff0000 && size <= UINT32_MAX);
}

bool starts_chunk(ByteSource& source, std::int64_t at, std::endian order) {
  const std::string head = source.peek(at, 8);
  const auto in_name = [](char c) { return c >= ' ' && c <= '~'; };
  if (head.size() < 8 || head[0] == ' ' || !std::all_of(head.begin(), head.begin() + 4, in_name))
    return false;
  return head.starts_with("data") || head.starts_with("SSND") ||
         static_cast<std::int64_t>(get_number(head, 4, 4, order)) <= source.size() - at - 8;
}

// The true size of the audio that starts at `at`.
std::int64_t audio_size(ByteSource& source, Warnings& warnings, const Chunks& chunks, std::int64_t at,
                        std::int64_t size) {
  const std::int64_t present = source.size() - at;
  const bool is_long = !chunks.body("ds64").empty() && (size == UINT32_MAX || size == 0);
  if (is_long) size = std::min<std::uint64_t>(get_number(chunks.body("ds64"), 8, 8), INT64_MAX / 2);
  const bool unstated = is_long ? size == 0 || size == INT64_MAX / 2 : is_placeholder(size);
  if (unstated && !starts_chunk(source, at + size + size % 2, chunks.order)) return present;
  // A program that knows nothing of RF64 lets the size wrap round at 4 GiB.
  if (size <= present) return present - (present - size) % (std::int64_t{1} << 32);
  warnings.add_damage(
      fmt::format("the file is cut short: it holds {} of its {} bytes of audio", present, size));
  return present;
}

}  // namespace

Chunks read_chunks(ByteSource& source, Warnings& warnings) {
  constexpr int most_chunks = 4096;
  constexpr std::int64_t largest_body = 1 << 19;
  constexpr std::string_view wanted[] = {"ds64", "fmt ", "fact", "smpl", "cue ", "COMM", "MARK", "INST"};
  const std::string head = source.peek(0, 12);
  Chunks chunks{head.substr(8), head.starts_with("RIFX") || head.starts_with("FORM") ? std::endian::big
                                                                                     : std::endian::little};

  std::int64_t at = 12;
  for (int count = 0; count < most_chunks; ++count) {
    const std::string start = source.peek(at, 8);
    if (start.size() < 8) break;
    const std::string id = start.substr(0, 4);
    auto size = static_cast<std::int64_t>(get_number(start, 4, 4, chunks.order));
    at += 8;
    if (id == (chunks.form == "WAVE" ? "data" : "SSND") && chunks.audio_at == 0) {
      size = audio_size(source, warnings, chunks, at, size);
      chunks.audio_at = at;
      chunks.audio_bytes = size;
    } else if (id == "id3 " || id == "ID3 ") {
      read_id3(source, at, chunks.tags);
    } else if ((id == "LIST" || id == "list") && size > 4 && source.peek(at, 4) == "adtl") {
      std::string& labels = chunks.bodies["adtl"];
      labels += source.peek(at + 4, std::min<std::int64_t>(size - 4, largest_body - std::ssize(labels)));
    } else if (size <= source.size() - at && std::ranges::count(wanted, id) > 0 &&
               !chunks.bodies.contains(id)) {
      chunks.bodies[id] = source.peek(at, std::min(size, largest_body));
    }
    at += size;
    if (size % 2 == 1 && !starts_chunk(source, at, chunks.order)) ++at;
  }
  chunks.cut_short = at > source.size() ||
                     static_cast<std::int64_t>(get_number(head, 4, 4, chunks.order)) + 8 > source.size();
  return chunks;
}

}  // namespace mixtide::detail
