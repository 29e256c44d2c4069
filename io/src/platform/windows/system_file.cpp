#include "io/src/platform/system_file.hpp"

#include <windows.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "io/src/internal/paths.hpp"

namespace mixtide::detail {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
  const DWORD code = GetLastError();
  switch (code) {
    case ERROR_INVALID_NAME:
    case ERROR_PATH_NOT_FOUND: return make_error_code(std::errc::no_such_file_or_directory);
    case ERROR_LOCK_VIOLATION:
    case ERROR_SHARING_VIOLATION: return make_error_code(std::errc::device_or_resource_busy);
    default:
      const std::error_condition common =
          std::system_category().default_error_condition(static_cast<int>(code));
      return {common.value(), common.category()};
  }
}

void check(bool succeeded, std::error_code& error) {
  error = succeeded ? std::error_code() : last_error();
}

HANDLE as_handle(std::intptr_t handle) {
  return reinterpret_cast<HANDLE>(handle);  // NOLINT(performance-no-int-to-ptr)
}

std::intptr_t open_handle(const fs::path& path, DWORD access, DWORD disposition, DWORD flags,
                          std::error_code& error, SECURITY_ATTRIBUTES* security = nullptr) {
  const HANDLE file =
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, security,
                  disposition, flags, nullptr);
  check(file != INVALID_HANDLE_VALUE, error);
  return reinterpret_cast<std::intptr_t>(file);
}

OVERLAPPED position(std::uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return place;
}

DWORD piece_of(std::span<const std::byte> bytes) {
  return static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1U << 24U));
}

/// The rename that, on NTFS since Windows 10, also replaces a file that is open. mingw's headers lack its
/// names.
bool rename_over_open_file(HANDLE file, const std::wstring& to) {
  constexpr auto file_rename_info_ex = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD replace_with_posix_semantics = 3;
  std::vector<std::byte> bytes(sizeof(FILE_RENAME_INFO) + to.size() * sizeof(wchar_t));
  auto* request = reinterpret_cast<FILE_RENAME_INFO*>(bytes.data());
  std::memcpy(bytes.data(), &replace_with_posix_semantics, sizeof(DWORD));
  request->FileNameLength = static_cast<DWORD>(to.size() * sizeof(wchar_t));
  std::memcpy(&bytes[offsetof(FILE_RENAME_INFO, FileName)], to.data(), request->FileNameLength);
  return SetFileInformationByHandle(file, file_rename_info_ex, request, static_cast<DWORD>(bytes.size()));
}

}  // namespace

Destination find_destination(const fs::path& path, std::error_code& error) {
  error.clear();
  if (is_device(path)) return {path, FileKind::device};
  Destination found{real_path(path)};
  const DWORD attributes = GetFileAttributesW(found.path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    if (GetLastError() == ERROR_INVALID_NAME) {
      error = make_error_code(std::errc::invalid_argument);
    } else if (last_error() != std::errc::no_such_file_or_directory) {
      error = last_error();
    }
    return found;
  }
  found.kind = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::folder : FileKind::regular;
  if (found.kind == FileKind::regular && (attributes & FILE_ATTRIBUTE_READONLY) != 0)
    error = make_error_code(std::errc::permission_denied);
  return found;
}

// mingw's last_write_time() has only whole seconds. A plain file is not opened, since an editor could not
// replace it meanwhile.
FileStamp stamp_of(const fs::path& path) {
  WIN32_FILE_ATTRIBUTE_DATA status{};
  if (!GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &status)) return {};
  if ((status.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0)
    GetFileAttributesExW(real_path(path).c_str(), GetFileExInfoStandard, &status);
  return {std::int64_t{status.ftLastWriteTime.dwHighDateTime} << 32 | status.ftLastWriteTime.dwLowDateTime,
          std::uint64_t{status.nFileSizeHigh} << 32U | status.nFileSizeLow};
}

SystemFile::~SystemFile() {
  if (*this) CloseHandle(as_handle(handle_));
}

SystemFile SystemFile::open_to_read(const fs::path& path, std::error_code& error) {
  return SystemFile(open_handle(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, error));
}

SystemFile SystemFile::create(const fs::path& path, const Destination& replaces, std::error_code& error) {
  DWORD size = 0;
  GetFileSecurityW(replaces.path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<std::byte> permissions(size);
  SECURITY_ATTRIBUTES security{sizeof(SECURITY_ATTRIBUTES), permissions.data(), FALSE};
  const bool inherits = size > 0 && GetFileSecurityW(replaces.path.c_str(), DACL_SECURITY_INFORMATION,
                                                     permissions.data(), size, &size);
  return SystemFile(open_handle(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, error,
                                inherits ? &security : nullptr));
}

SystemFile SystemFile::create_nameless(std::error_code& error) {
  wchar_t folder[MAX_PATH + 1];
  wchar_t name[MAX_PATH];
  check(GetTempPathW(MAX_PATH + 1, folder) != 0 && GetTempFileNameW(folder, L"mix", 0, name) != 0, error);
  if (error) return {};
  return SystemFile(open_handle(name, GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, error));
}

// None can seek, and opening a pipe to ask would use up its reader.
SystemFile SystemFile::open_device(const fs::path& /*path*/, std::error_code& error) {
  error.clear();
  return {};
}

SystemFile SystemFile::open_stream(const fs::path& path, std::error_code& error) {
  SystemFile file(open_handle(path, GENERIC_WRITE, OPEN_EXISTING, 0, error));
  if (error == std::errc::no_such_file_or_directory)
    error = make_error_code(std::errc::no_such_device_or_address);
  return file;
}

FileKind SystemFile::kind() const {
  if (const DWORD type = GetFileType(as_handle(handle_)); type != FILE_TYPE_DISK)
    return type == FILE_TYPE_PIPE ? FileKind::pipe : FileKind::device;
  BY_HANDLE_FILE_INFORMATION status{};
  GetFileInformationByHandle(as_handle(handle_), &status);
  return (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::folder : FileKind::regular;
}

std::uint64_t SystemFile::size() const {
  LARGE_INTEGER size{};
  GetFileSizeEx(as_handle(handle_), &size);
  return size.QuadPart;
}

std::size_t SystemFile::read_at(std::uint64_t offset, std::span<std::byte> bytes,
                                std::error_code& error) const {
  OVERLAPPED place = position(offset);
  DWORD done = 0;
  check(ReadFile(as_handle(handle_), bytes.data(), piece_of(bytes), &done, &place) ||
            GetLastError() == ERROR_HANDLE_EOF,
        error);
  return done;
}

std::size_t SystemFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes,
                                 std::error_code& error) const {
  OVERLAPPED place = position(offset);
  DWORD done = 0;
  check(WriteFile(as_handle(handle_), bytes.data(), piece_of(bytes), &done, &place), error);
  return done;
}

std::size_t SystemFile::append(std::span<const std::byte> bytes, std::error_code& error) const {
  DWORD done = 0;
  check(WriteFile(as_handle(handle_), bytes.data(), piece_of(bytes), &done, nullptr), error);
  return done;
}

void SystemFile::flush(std::error_code& error) const {
  check(FlushFileBuffers(as_handle(handle_)), error);
}

void SystemFile::rename(const fs::path& from, const fs::path& to, std::error_code& error) const {
  // An editor, an indexer or a virus scanner may hold either file for a moment.
  for (int attempt = 0; attempt < 50; ++attempt) {
    check(MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH), error);
    if (error != std::errc::permission_denied && error != std::errc::device_or_resource_busy) return;
    std::error_code refused;
    const SystemFile movable(open_handle(from, DELETE, OPEN_EXISTING, 0, refused));
    if (movable && rename_over_open_file(as_handle(movable.handle_), to.native())) return error.clear();
    Sleep(10);
  }
}

}  // namespace mixtide::detail
