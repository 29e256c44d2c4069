#include "tests/support/folders.hpp"

#include <fstream>
#include <random>
#include <sstream>

namespace mixtide::test {

std::filesystem::path source_dir() {
  return MIXTIDE_SOURCE_DIR;
}

std::filesystem::path sounds_dir() {
  return std::filesystem::path(MIXTIDE_SOUNDS_DIR).lexically_normal();
}

TempDir::TempDir() {
  path_ = std::filesystem::temp_directory_path();
  std::string name;
  do {
    name = "mixtide-" + std::to_string(std::random_device()());
  } while (!std::filesystem::create_directory(path_ / name));
  path_ = *this / name;
  std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempDir::write(const std::filesystem::path& name, std::string_view bytes) const {
  std::filesystem::path file = *this / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string read_bytes(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace mixtide::test
