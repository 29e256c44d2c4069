// Collects what is wrong with a scene, in words that name the file, the place and the cause.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mixtide/result.hpp>
#include "core/src/internal/suggest.hpp"

namespace mixtide::detail::scene {

struct Problems {
  /// The file that later problems are about; empty for bare text.
  std::string file{};
  std::vector<Error> errors{};
  std::vector<std::string> warnings{};
  /// Only after number_lines(): the offset of each line's end, and the line of each place by "file: place".
  std::vector<std::size_t> line_ends{};
  std::map<std::string, std::ptrdiff_t> lines{};

  void number_lines(std::string_view text);
  /// The value at `place` is on the line of the byte before `offset`.
  void note_place(std::string_view place, std::size_t offset);
  /// "file: line 3, place", leaving out what is empty or unknown.
  std::string locate(std::string_view place) const;
  void add(std::string_view place, std::string_view cause, ErrorCode code = ErrorCode::invalid_argument);
  void add(Error error);
  void warn(std::string_view place, std::string_view cause);
  /// True once there are so many that the search for suggestions should stop.
  bool many() const { return errors.size() >= 100; }
  /// The first `shown` as one error.
  Error summary(std::size_t shown = 10, std::string_view separator = "\n") const;
};

/// A user's text in quotes, shortened and with control characters escaped.
std::string quote(std::string_view text);

/// `unknown key "volum"; did you mean "volume"?`, or with nothing close a list of the known names.
std::string unknown(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

}  // namespace mixtide::detail::scene
