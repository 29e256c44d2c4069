// Under Wine, runs the Linux programs that make and check the tests' files. Wine starts such a program but
// gives no handle to it, so a shell script leaves the status in a file. There is no input and no signal.
#include "tests/support/process.hpp"

#include <windows.h>

#include <tlhelp32.h>

#include <thread>

namespace mixtide::test {
namespace {

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "' ";
}

std::string on_linux(const std::filesystem::path& path) {
  const FARPROC found = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "wine_get_unix_file_name");
  if (found == nullptr) throw std::runtime_error("this test runs a Linux program, and so needs Wine");
  char* name = reinterpret_cast<char* (*)(const wchar_t*)>(reinterpret_cast<void (*)()>(found))(path.c_str());
  const std::string word = shell_word(name);
  HeapFree(GetProcessHeap(), 0, name);
  return word;
}

bool is_mixtides(DWORD thread) {
  const FARPROC found = GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "GetThreadDescription");
  const HANDLE handle = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, thread);
  wchar_t* name = nullptr;
  reinterpret_cast<HRESULT (*)(HANDLE, wchar_t**)>(reinterpret_cast<void (*)()>(found))(handle, &name);
  const bool named = name != nullptr && std::wstring_view(name).starts_with(L"mixtide");
  LocalFree(name);
  CloseHandle(handle);
  return named;
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const ProcessOptions& options) {
  std::string script = "(cd " + on_linux(options.folder.empty() ? "." : options.folder) + "&& env ";
  for (const auto& [name, value] : options.environment)
    script += shell_word(std::string(name).append("=").append(value));
  for (const std::string& word : command) script += shell_word(word);
  logs_.write("script", script + ") </dev/null >out 2>err; echo $? >ending; mv ending status\n");

  std::wstring line = L"sh script";
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  PROCESS_INFORMATION process{};
  if (!CreateProcessW(LR"(Z:\bin\sh)", line.data(), nullptr, nullptr, FALSE, 0, nullptr, logs_.path().c_str(),
                      &startup, &process))
    throw std::runtime_error("cannot start " + command.front());
}

Process::~Process() = default;

Finished Process::wait(std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!std::filesystem::exists(logs_ / "status")) {
    if (std::chrono::steady_clock::now() >= deadline) throw std::runtime_error("the program never ended");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return {std::stoi(read_bytes(logs_ / "status")), out(), err()};
}

std::ptrdiff_t thread_count() {
  const HANDLE threads = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 thread{};
  thread.dwSize = sizeof thread;
  std::ptrdiff_t count = 0;
  for (bool more = Thread32First(threads, &thread); more; more = Thread32Next(threads, &thread))
    count += thread.th32OwnerProcessID == GetCurrentProcessId() && is_mixtides(thread.th32ThreadID) ? 1 : 0;
  CloseHandle(threads);
  return count;
}

}  // namespace mixtide::test
