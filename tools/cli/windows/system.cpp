#include "tools/cli/system.hpp"

#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <array>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

namespace mixtide::cli {
namespace {

std::string utf8(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                  static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

bool has_console_mode(DWORD stream, DWORD& mode) {
  return GetConsoleMode(GetStdHandle(stream), &mode);
}

/// Waits for some of standard input. Empty at its end.
std::string wait_for_input() {
  const HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  DWORD count = 0;
  if (DWORD mode = 0; has_console_mode(STD_INPUT_HANDLE, mode)) {
    constexpr wchar_t control_z = 26;
    std::array<wchar_t, 4096> typed{};
    ReadConsoleW(input, typed.data(), static_cast<DWORD>(typed.size()), &count, nullptr);
    return typed[0] == control_z ? "" : utf8({typed.data(), count});
  }
  std::array<char, 16384> bytes{};
  ReadFile(input, bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr);
  return {bytes.data(), count};
}

}  // namespace

// main()'s own are in the code page, which cannot hold every name.
std::vector<std::string> arguments_of(int /*argc*/, char** /*argv*/) {
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  arguments.reserve(count);
  for (int i = 0; i < count; ++i) arguments.push_back(utf8(wide[i]));
  LocalFree(static_cast<void*>(wide));
  return arguments;
}

void prepare_console() {
  static const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  // The code page belongs to the console, which outlives the process.
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(code_page);
  });
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  if (DWORD mode = 0; has_console_mode(STD_ERROR_HANDLE, mode))
    SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool errors_go_to_terminal() {
  DWORD mode = 0;
  return has_console_mode(STD_ERROR_HANDLE, mode) && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

// No one call waits with a limit for a console, a pipe and a file alike, so a thread does the waiting. It is
// one thread for all reads, since under mingw a thread that starts as a detached one ends may never run.
std::optional<std::string> read_input(std::chrono::milliseconds patience) {
  struct Inbox {
    std::mutex mutex;
    std::condition_variable changed;
    std::string bytes;
    bool ended = false;
  };
  static Inbox* const inbox = [] {
    auto* made = new Inbox;  // Never freed, as its thread may outlast main().
    std::thread([made] {
      for (bool ended = false; !ended;) {
        std::string bytes = wait_for_input();
        std::unique_lock lock(made->mutex);
        made->changed.wait(lock, [&] { return made->bytes.empty(); });
        made->ended = ended = bytes.empty();
        made->bytes = std::move(bytes);
        made->changed.notify_all();
      }
    }).detach();
    return made;
  }();
  std::unique_lock lock(inbox->mutex);
  inbox->changed.wait_for(lock, patience, [] { return inbox->ended || !inbox->bytes.empty(); });
  if (inbox->ended) return std::nullopt;
  inbox->changed.notify_all();
  return std::exchange(inbox->bytes, {});
}

// The temporary folder is the user's own.
std::filesystem::path make_private_folder(const std::filesystem::path& parent, const std::string& stem,
                                          std::error_code& error) {
  for (;;) {
    std::filesystem::path folder = parent / (stem + std::to_string(std::random_device()()));
    if (std::filesystem::create_directory(folder, error) || error) return folder;
  }
}

}  // namespace mixtide::cli
