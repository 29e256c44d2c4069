// Where tests find and keep files.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace mixtide::test {

/// The root of the checkout.
std::filesystem::path source_dir();
/// Real audio files and their manifest.tsv. They are not part of the project, so the folder may be absent.
std::filesystem::path sounds_dir();

#define SKIP_WITHOUT_SOUNDS()                                                 \
  if (!std::filesystem::exists(mixtide::test::sounds_dir() / "manifest.tsv")) \
  GTEST_SKIP() << "no real sounds in " << mixtide::test::sounds_dir()

/// Whether a test can make symbolic links, which mingw's std::filesystem cannot.
#ifdef _WIN32
inline constexpr bool has_links = false;
#else
inline constexpr bool has_links = true;
#endif

/// A new empty folder, removed with everything in it.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  /// With '/' between its parts on every system, as in Mixtide's messages.
  std::filesystem::path operator/(const std::filesystem::path& name) const {
    return (path_ / name).generic_u8string();
  }
  /// Writes a file, making its folders, and gives its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string read_bytes(const std::filesystem::path& file);

}  // namespace mixtide::test
