#include <windows.h>

#include <utility>

#include "io/src/internal/paths.hpp"
#include "io/src/platform/platform.hpp"

namespace mixtide::detail {

std::thread start_quiet_thread(const char* name, std::function<void()> work) {
  return std::thread([name, work = std::move(work)] {
    // Looked up, since mingw's headers lack it.
    using Describe = HRESULT(WINAPI*)(HANDLE, PCWSTR);
    const FARPROC found = GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription");
    if (const auto describe = reinterpret_cast<Describe>(reinterpret_cast<void (*)()>(found)))
      describe(GetCurrentThread(), path_of(name).c_str());
    work();
  });
}

}  // namespace mixtide::detail
