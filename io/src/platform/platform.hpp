// What the workers and the device layer need from the operating system and the processor. This is the Linux
// version.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

namespace mixtide::detail {

/// Without them, the workers' jobs run from Engine::update() and from the calls that wait.
inline constexpr bool has_threads = true;

/// A counter that rises at a steady, unknown rate, and is read without a system call.
inline std::uint64_t cycle_count() noexcept {
#if defined(__x86_64__) || defined(__i386__)
  return __builtin_ia32_rdtsc();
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
std::thread start_quiet_thread(const char* name, std::function<void()> work);

}  // namespace mixtide::detail
