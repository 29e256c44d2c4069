#include "io/src/files/cue_points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "io/src/files/tags.hpp"
#include "io/src/internal/utf8.hpp"

namespace mixtide::detail {
namespace {

constexpr std::string_view chapter_key = "CHAPTER";
// Chapters are stated to this.
constexpr Seconds chapter_step{0.001};

// Programs leave the rest of their buffer after the NUL.
std::string cue_name(std::string_view label) {
  std::string name = valid_utf8(label.substr(0, std::min(label.find('\0'), 2 * longest_cue_name)));
  if (name.starts_with("\xEF\xBB\xBF")) name.erase(0, 3);
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  name.erase(0, name.find_first_not_of(' '));
  std::size_t size = std::min(name.size(), longest_cue_name);
  while ((name[size] & 0xc0) == 0x80) --size;
  name.resize(size);
  name.resize(name.find_last_not_of(' ') + 1);
  return name;
}

}  // namespace

Marker cue_point(std::string_view label, std::string_view id, Seconds time) {
  const std::string name = cue_name(label);
  return {name.empty() ? std::string(id) : name, time};
}

std::vector<Marker> tidy_cue_points(std::vector<Marker> markers, Seconds length, Warnings& warnings) {
  const auto outside = [&](const Marker& marker) {
    return marker.time < Seconds{0} || marker.time > length + chapter_step;
  };
  if (std::erase_if(markers, outside) > 0) warnings.add("cue points that lie outside its sound are left out");
  for (Marker& marker : markers) marker.time = std::min(marker.time, length);
  markers = in_order(std::move(markers));
  if (markers.size() > most_cue_points) {
    markers.resize(most_cue_points);
    warnings.add(fmt::format("cue points past the limit of {} are left out", most_cue_points));
  }
  return markers;
}

bool is_chapter(std::string_view comment) {
  const auto same = [](char c, char capital) { return (c & ~0x20) == capital; };
  return comment.size() > chapter_key.size() &&
         std::ranges::equal(comment.substr(0, chapter_key.size()), chapter_key, same) &&
         comment[chapter_key.size()] >= '0' && comment[chapter_key.size()] <= '9';
}

std::vector<Marker> tagged_chapters(const std::vector<std::string>& tags, Warnings& warnings) {
  // By number, and then by what follows that in the key. Of two, the first holds.
  std::map<std::string_view, std::map<std::string_view, std::string_view>> chapters;
  for (std::string_view tag : tags) {
    const std::size_t equals = tag.find('=');
    if (!is_chapter(tag) || equals == std::string_view::npos) continue;
    const std::size_t end = tag.find_first_not_of("0123456789", chapter_key.size());
    const std::size_t start = std::min(tag.find_first_not_of('0', chapter_key.size()), end - 1);
    chapters[tag.substr(start, end - start)].emplace(tag.substr(end, equals - end), tag.substr(equals + 1));
  }
  std::vector<Marker> markers;
  for (auto& [number, fields] : chapters) {
    std::optional<double> time = parse_clock(fields[""]);
    if (!time) {
      warnings.add("a chapter whose time cannot be read is left out");
      continue;
    }
    // An editor that moves the chapter knows nothing of this tag, and leaves it stale.
    const std::optional<double> exact = parse_clock(fields["EXACT"]);
    if (exact && std::abs(*exact - *time) < chapter_step.count()) time = exact;
    markers.push_back(cue_point(fields["NAME"], number, Seconds{*time}));
  }
  return markers;
}

std::vector<std::string> chapter_tags(const std::vector<Marker>& markers, bool exact_only) {
  std::vector<std::string> tags;
  for (std::size_t i = 0; i < markers.size(); ++i) {
    const auto& [name, time] = markers[i];
    const long long ms = std::llround(time / chapter_step);
    if (!exact_only) {
      tags.push_back(fmt::format("CHAPTER{:03}={:02}:{:02}:{:02}.{:03}", i, ms / 3'600'000, ms / 60'000 % 60,
                                 ms / 1000 % 60, ms % 1000));
      tags.push_back(fmt::format("CHAPTER{:03}NAME={}", i, name));
    }
    if (std::chrono::abs(time - static_cast<double>(ms) * chapter_step) > Seconds{1e-9})
      tags.push_back(fmt::format("CHAPTER{:03}EXACT={:.9f}", i, time.count()));
  }
  return tags;
}

}  // namespace mixtide::detail
