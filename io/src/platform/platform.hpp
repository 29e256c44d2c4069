// What the device layer needs from the operating system and the processor. This is the Linux version.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

#include <mixtide/result.hpp>

namespace mixtide::detail {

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

/// A private copy of the PortAudio library, with global state of its own. It is never unloaded.
///
/// PortAudio has one device list for a whole process, cannot renew it while a stream is open, and cannot be
/// shut down at all once its JACK server has gone. With a copy for each user, one that is stuck or spoiled is
/// simply left behind. A copy prints nothing, and a failed assertion in it halts only the thread that met it.
///
/// Each has its own JACK library too, since after a shutdown that library frees all its connections under
/// their users.
class PortAudioCopy {
 public:
  /// One thread at a time. Also silences ALSA's and JACK's messages, for the whole process.
  static Result<PortAudioCopy*> load();

  /// The address of one of the copy's functions, for this thread to call next.
  void* find(const char* name) noexcept;
  /// Calls the copy's Pa_Initialize().
  int initialize();
  /// Any thread: whether the JACK server that initialize() joined has gone since, which spoils the copy.
  bool jack_has_gone() const noexcept { return jack_gone_; }
  /// Closes the JACK connection of a copy that is given up, in place of Pa_Terminate(). Its thread would
  /// otherwise go on waiting, and take the wake-ups meant for the next client of that name.
  void leave_jack();

 private:
  friend struct JackHook;
  PortAudioCopy(void* library, void* jack) : library_(library), jack_(jack) {}

  void* library_;
  void* jack_;
  void* jack_client_ = nullptr;
  std::atomic<bool> jack_gone_{false};
  std::atomic<void (*)(void*)> on_jack_shutdown_{nullptr};
  std::atomic<void*> jack_argument_{nullptr};
};

}  // namespace mixtide::detail
