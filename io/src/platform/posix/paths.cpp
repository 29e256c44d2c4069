#include "io/src/internal/paths.hpp"

namespace mixtide::detail {

std::filesystem::path path_of(std::string_view text) {
  return text;
}

std::string text_of(const std::filesystem::path& path) {
  return path.native();
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : real;
}

bool is_device(const std::filesystem::path& path) {
  std::error_code missing;
  return std::filesystem::is_character_file(path, missing);
}

}  // namespace mixtide::detail
