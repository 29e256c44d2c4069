#include "io/src/scene/problems.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/src/scene/json.hpp"

namespace mixtide::detail::scene {
namespace {

constexpr std::size_t max_listed = 10'000;

// Case and word separators are the commonest slips, so they cost nothing.
std::string folded(std::string_view name) {
  std::string letters;
  for (char c : name.substr(0, 64)) {
    if (c != '_' && c != '-' && c != ' ') letters += c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  }
  return letters;
}

// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  auto above = row;
  auto two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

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

std::string_view nearest(std::string_view name, std::span<const std::string_view> known) {
  std::string given = folded(name);
  std::string_view best;
  std::size_t least = std::max<std::size_t>(1, (given.size() + 1) / 3) + 1;
  for (std::string_view candidate : known.first(std::min<std::size_t>(known.size(), 10'000))) {
    std::string other = folded(candidate);
    std::size_t cost = edit_distance(given, other);
    // "freq" for "frequency", "looping" for "loop".
    if (std::min(given.size(), other.size()) >= 3 && (other.starts_with(given) || given.starts_with(other))) {
      cost = std::min<std::size_t>(cost, given.size() > 4 ? 2 : 1);
    }
    if (cost < least) {
      least = cost;
      best = candidate;
    }
  }
  return best;
}

std::string unknown(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
  std::string text = fmt::format("unknown {} {}", kind, quote(name));
  if (auto close = nearest(name, known); !close.empty()) {
    return fmt::format("{}; did you mean {}?", text, quote(close));
  }
  if (known.size() > 30) return text;
  for (std::size_t i = 0; i < known.size(); ++i) text += (i == 0 ? "; known are " : ", ") + quote(known[i]);
  return text;
}

}  // namespace mixtide::detail::scene
