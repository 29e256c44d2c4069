#include "io/src/internal/paths.hpp"

#include <windows.h>

#include <algorithm>

namespace mixtide::detail {
namespace {

namespace fs = std::filesystem;

// Turns off the parsing of what follows, so that '/' no longer separates.
constexpr std::wstring_view literal = LR"(\\?\)";

/// Makes one of the calls that give the size they need when the buffer is too small. Empty on a failure.
template <class Call>
std::wstring text_from(const Call& call) {
  std::wstring text(call(nullptr, 0), L'\0');
  const DWORD size = call(text.data(), static_cast<DWORD>(text.size()));
  text.resize(size < text.size() ? size : 0);
  return text;
}

std::wstring full_name(const fs::path& path) {
  return text_from(
      [&](wchar_t* to, DWORD size) { return GetFullPathNameW(path.c_str(), size, to, nullptr); });
}

/// In the case that it has on disk, and past links and junctions. Empty if nothing is there.
std::wstring name_on_disk(const fs::path& path) {
  const HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                  nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) return {};
  std::wstring name =
      text_from([&](wchar_t* to, DWORD size) { return GetFinalPathNameByHandleW(file, to, size, 0); });
  CloseHandle(file);
  if (name.starts_with(literal) && name.find(L':') == literal.size() + 1) return name.substr(literal.size());
  if (!name.starts_with(LR"(\\?\UNC\)")) return {};
  // A share keeps the drive letter or server by which it was reached.
  const fs::path last = fs::path(name).filename();
  return (_wcsicmp(last.c_str(), path.filename().c_str()) == 0 ? path.parent_path() / last : path).native();
}

}  // namespace

// Neither throws: what is not Unicode becomes U+FFFD, and so names no file.

fs::path path_of(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, std::to_address(text.begin()), size, wide.data(), size));
  return wide;
}

std::string text_of(const fs::path& path) {
  const std::wstring& wide = path.native();
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                  static_cast<int>(text.size()), nullptr, nullptr));
  if (!wide.starts_with(literal)) std::ranges::replace(text, '\\', '/');
  return text;
}

fs::path real_path(const fs::path& path) {
  const fs::path full = full_name(path);
  if (full.empty() || is_device(path)) return path;
  if (std::wstring name = name_on_disk(full); !name.empty()) return name;
  const fs::path folder = full.parent_path();
  return folder.native().size() < full.native().size() ? real_path(folder) / full.filename() : full;
}

bool is_device(const fs::path& path) {
  return full_name(path).starts_with(LR"(\\.\)");
}

}  // namespace mixtide::detail
