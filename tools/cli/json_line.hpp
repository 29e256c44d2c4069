// Builds the JSON objects that the commands print.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mixtide::cli {

class JsonLine {
 public:
  JsonLine& text(std::string_view key, std::string_view value);
  JsonLine& texts(std::string_view key, const std::vector<std::string>& values);
  /// Null if absent or not finite.
  JsonLine& number(std::string_view key, std::optional<double> value);
  JsonLine& flag(std::string_view key, bool value);
  JsonLine& objects(std::string_view key, const std::vector<JsonLine>& values);
  JsonLine& null(std::string_view key);
  std::string str() const { return '{' + members_ + '}'; }

 private:
  JsonLine& add(std::string_view key, std::string_view json);
  std::string members_;
};

/// Prints a JSON list, one object a line.
void print_list(const std::vector<JsonLine>& objects);

}  // namespace mixtide::cli
