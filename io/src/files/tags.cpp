#include "io/src/files/tags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/src/files/bytes.hpp"
#include "io/src/files/cue_points.hpp"

namespace mixtide::detail {
namespace {

constexpr std::string_view mask_key = "WAVEFORMATEXTENSIBLECHANNELMASK=0X";

std::optional<std::string_view> tag_value(const Description& part, std::string_view start) {
  for (const std::string_view tag : part.tags) {
    if (tag.starts_with(start)) return tag.substr(start.size());
  }
  return std::nullopt;
}

// Digits with at most one point. libc++ has no from_chars for it, and a stream would bring all of C++'s
// locales into the browser's module.
std::optional<double> parse_decimal(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || text == "." || text.find_first_not_of("0123456789.") != std::string_view::npos ||
      text.find('.') != text.rfind('.')) {
    return std::nullopt;
  }
  double digits = 0;
  for (const char c : text) digits = c == '.' ? digits : 10 * digits + (c - '0');
  const std::size_t decimals = text.size() - 1 - std::min(text.find('.'), text.size() - 1);
  return (negative ? -digits : digits) / std::pow(10.0, decimals);
}

}  // namespace

std::optional<double> parse_clock(std::string_view text) {
  for (double total = 0;; text.remove_prefix(text.find(':') + 1)) {
    const std::optional<double> field = parse_decimal(text.substr(0, text.find(':')));
    if (!field) return std::nullopt;
    total = total * 60 + *field;
    if (!(std::abs(total) < 1e12)) return std::nullopt;
    if (text.find(':') == std::string_view::npos) return total;
  }
}

// Kept in capitals, without the spaces, hyphens and underscores that tools differ in. A chapter's name stays
// as it is.
void keep_tag(std::string_view comment, std::vector<std::string>& tags) {
  constexpr std::size_t longest = 100;
  // Enough to tell that there are too many chapters. Other tags still have room after them.
  constexpr std::size_t most = 4 * most_cue_points;
  const bool chapter = is_chapter(comment);
  if (chapter ? tags.size() >= most : comment.size() > longest || tags.size() >= most + 16) return;
  std::string tag;
  bool in_key = true;
  for (const char c : comment.substr(0, 2 * longest_cue_name)) {
    if (chapter && !in_key && tag.find("NAME=") != std::string::npos) {
      tag += c;
      continue;
    }
    in_key = in_key && c != '=';
    if (static_cast<unsigned char>(c) <= ' ' || (in_key && (c == '_' || c == '-'))) continue;
    tag += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  }
  if (chapter || tag.starts_with("LOOP") || tag.starts_with(mask_key)) tags.push_back(tag);
}

std::vector<std::string> read_tags(std::string_view header) {
  std::vector<std::string> tags;
  std::uint64_t at = 4 + get_number(header, 0, 4);
  std::uint64_t count = at < header.size() ? get_number(header, at, 4) : 0;
  for (at += 4; count > 0 && at + 4 < header.size(); --count) {
    const std::uint64_t size = get_number(header, at, 4);
    keep_tag(header.substr(at + 4, size), tags);
    at += 4 + size;
  }
  return tags;
}

std::optional<LoopPoints> tagged_loop(const Description& part, Warnings& warnings) {
  const double rate = part.format.rate;
  bool readable = true;
  const auto seconds = [&](std::string_view name, double counted_at) -> std::optional<double> {
    const auto text = tag_value(part, std::string(name) + '=');
    if (!text || text->empty()) return std::nullopt;
    const std::optional<double> number = parse_clock(*text);
    if (!number) {
      warnings.add(fmt::format("its {} tag is neither frames nor a time, so the loop is ignored", name));
      readable = false;
      return std::nullopt;
    }
    // "1.5" is seconds, but "22050.0" in a shorter sound than that is frames.
    const bool is_time = text->find(':') != std::string_view::npos ||
                         (text->find('.') != std::string_view::npos && *number <= part.frames / rate + 1);
    return is_time ? *number : *number / counted_at;
  };
  const auto loop_counted_at = [&](double counted_at) -> std::optional<LoopPoints> {
    const auto start = seconds("LOOPSTART", counted_at);
    const auto length = seconds("LOOPLENGTH", counted_at);
    const auto end = seconds("LOOPEND", counted_at);
    if (!readable || start.value_or(0) < 0 || (!start && !length && !end)) return std::nullopt;
    const double last = length > 0 ? start.value_or(0) + *length : std::max(end.value_or(0), 0.0);
    return LoopPoints{std::llround(start.value_or(0) * rate), std::llround(last * rate)};
  };
  // Opus encoders copy tags unchanged, so they count the original's frames, unless they cannot.
  if (part.tag_rate >= limits::min_sound_rate) {
    const std::optional<LoopPoints> loop = loop_counted_at(part.tag_rate);
    if (!loop || std::max(loop->start, loop->end) <= part.frames + 1) return loop;
  }
  return loop_counted_at(rate);
}

std::uint32_t tagged_speakers(const Description& part) {
  std::uint32_t mask = 0;
  if (const auto text = tag_value(part, mask_key))
    std::from_chars(text->data(), text->data() + text->size(), mask, 16);
  return mask;
}

std::vector<std::string> tags_for(const AudioFormat& format, const std::vector<Marker>& markers) {
  std::vector<std::string> tags;
  if (format.loop) {
    tags.push_back(fmt::format("LOOPSTART={}", format.loop->start));
    tags.push_back(fmt::format("LOOPLENGTH={}", format.loop->end - format.loop->start));
  }
  if (format.speakers != 0)
    tags.push_back(fmt::format("WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x{:04X}", format.speakers));
  std::ranges::move(chapter_tags(markers), std::back_inserter(tags));
  return tags;
}

}  // namespace mixtide::detail
