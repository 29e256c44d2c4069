#include "io/src/scene/problems.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/src/scene/json.hpp"

namespace mixtide::detail::scene {
namespace {

constexpr std::size_t max_listed = 10'000;

std::string joined(std::string_view a, std::string_view b) {
  return fmt::format("{}{}{}", a, a.empty() || b.empty() ? "" : ": ", b);
}

}  // namespace

void Problems::number_lines(std::string_view text) {
  line_ends.clear();
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || text[at] == '\n') line_ends.push_back(at + 1);
  }
}

void Problems::note_place(std::string_view place, std::size_t offset) {
  lines[joined(file, place)] = 1 + std::ranges::lower_bound(line_ends, offset) - line_ends.begin();
}

std::string Problems::locate(std::string_view place) const {
  // A key that the file leaves out is on the line of what would hold it.
  for (std::size_t end = place.size(); end != 0 && end != place.npos;
       end = place.find_last_of(".[", end - 1)) {
    if (const auto line = lines.find(joined(file, place.substr(0, end))); line != lines.end())
      return joined(file, fmt::format("line {}, {}", line->second, place));
  }
  return joined(file, place);
}

void Problems::add(std::string_view place, std::string_view cause, ErrorCode code) {
  add(Error(code, joined(locate(place), cause)));
}

void Problems::add(Error error) {
  if (errors.size() < max_listed) {
    errors.push_back(std::move(error));
  } else if (errors.size() == max_listed) {
    errors.emplace_back(ErrorCode::limit, joined(file, "more problems follow, which are not listed"));
  }
}

void Problems::warn(std::string_view place, std::string_view cause) {
  if (warnings.size() < max_listed) warnings.push_back(joined(locate(place), cause));
}

Error Problems::summary(std::size_t shown, std::string_view separator) const {
  std::string text = errors.front().message();
  for (std::size_t i = 1; i < std::min(shown, errors.size()); ++i)
    text.append(separator).append(errors[i].message());
  if (errors.size() > shown) text += fmt::format("{}and {} more", separator, errors.size() - shown);
  return {errors.front().code(), text};
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 80;
  return json_string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

std::string unknown(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
  return unknown_among(kind, name, known, quote);
}

}  // namespace mixtide::detail::scene
