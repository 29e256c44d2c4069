#include "core/src/internal/suggest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace mixtide::detail {
namespace {

// Case and word separators are the commonest slips, so they cost nothing.
std::string letters_of(std::string_view name) {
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

}  // namespace

std::string_view nearest(std::string_view name, std::span<const std::string_view> known) {
  std::string given = letters_of(name);
  std::string_view best;
  std::size_t least = std::max<std::size_t>(1, (given.size() + 1) / 3) + 1;
  for (std::string_view candidate : known.first(std::min<std::size_t>(known.size(), 10'000))) {
    std::string other = letters_of(candidate);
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

std::string in_quotes(std::string_view name) {
  return fmt::format("'{}'", name);
}

std::string unknown_among(std::string_view kind, std::string_view name,
                          std::span<const std::string_view> known, Quote quote) {
  std::string text = fmt::format("unknown {} {}", kind, quote(name));
  if (auto close = nearest(name, known); !close.empty()) {
    return fmt::format("{}; did you mean {}?", text, quote(close));
  }
  if (known.size() > 30) return text;
  for (std::size_t i = 0; i < known.size(); ++i) text += (i == 0 ? "; known are " : ", ") + quote(known[i]);
  return text;
}

}  // namespace mixtide::detail
