// What the workers and the device layer need from the operating system and the processor.
// The sources in posix/ and windows/ implement this folder's headers.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

#if defined(_M_X64) || defined(_M_IX86)
#include <intrin.h>
#endif

#include <mixtide/export.h>

namespace mixtide::detail {

/// Without them, the workers' jobs run from Engine::update() and from the calls that wait.
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

/// On Windows, a shorter sleep returns at once.
#ifdef _WIN32
inline constexpr std::chrono::microseconds shortest_sleep{1000};
#else
inline constexpr std::chrono::microseconds shortest_sleep{250};
#endif

/// A counter that rises at a steady, unknown rate, and is read without a system call.
inline std::uint64_t cycle_count() noexcept {
#if defined(__x86_64__) || defined(__i386__)
  return __builtin_ia32_rdtsc();
#elif defined(_M_X64) || defined(_M_IX86)
  return __rdtsc();
#elif defined(__aarch64__)
  std::uint64_t count = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(count));
  return count;
#else
  return std::chrono::steady_clock::now().time_since_epoch().count();
#endif
}

/// Starts a thread that takes no signals, nor do the threads it starts. The game's handlers stay on its own
/// threads, and a write to a dead server's socket fails instead of raising SIGPIPE.
MIXTIDE_API std::thread start_quiet_thread(const char* name, std::function<void()> work);

}  // namespace mixtide::detail
