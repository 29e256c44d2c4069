#include "io/src/platform/platform.hpp"

#include <alsa/asoundlib.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <jack/jack.h>
#include <link.h>
#include <portaudio.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace mixtide::detail {

/// Stands between the copies and JACK, since PortAudio keeps its connection and the news of its end to
/// itself.
struct JackHook {
  static inline thread_local PortAudioCopy* current = nullptr;  // The copy that this thread is calling.

  static void install(jack_client_t* client, JackShutdownCallback callback, void* argument) {
    current->on_jack_shutdown_ = callback;
    current->jack_argument_ = argument;
    current->jack_client_ = client;
    const auto on_shutdown = dlsym(current->jack_, "jack_on_shutdown");
    reinterpret_cast<decltype(&jack_on_shutdown)>(on_shutdown)(client, &JackHook::shut_down, current);
  }

  /// Closing a dead server's connection frees it but reports failure, which PortAudio would assert on.
  static int close(jack_client_t*) {
    current->leave_jack();
    return 0;
  }

  static void shut_down(void* user) {
    auto& copy = *static_cast<PortAudioCopy*>(user);
    copy.jack_gone_ = true;
    copy.on_jack_shutdown_.load()(copy.jack_argument_);
  }
};

namespace {

[[noreturn]] void halt_thread() {
  if (JackHook::current != nullptr) JackHook::current->leave_jack();
  for (;;) pause();
}

int do_nothing() {
  return 0;
}

// A thread is cancelled by unwinding, which a sanitizer's exit code in this frame would turn into an abort.
__attribute__((no_sanitize("thread", "address"))) long cancellable_syscall(long number, long a, long b,
                                                                           long c, long d, long e, long f) {
  int before = 0;
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &before);  // NOLINT(bugprone-*): around one system call.
  const long result = syscall(number, a, b, c, d, e, f);
  pthread_setcanceltype(before, nullptr);
  return result;
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): ALSA dictates the type.
void ignore_alsa(const char*, int, const char*, int, const char*, ...) {}
void ignore_jack(const char*) {}

/// What a copy calls in place of one of its imports, or null to leave that alone. `jack` is the JACK library
/// that a copy of PortAudio is to use, and null for a copy of that library itself.
void* substitute(const char* symbol, void* jack) {
  const std::string_view name = symbol;
  if (name == "__assert_fail") return reinterpret_cast<void*>(&halt_thread);
  if (jack == nullptr) {
    // JACK cancels its threads at any instruction, which can abort the process. With these two,
    // only where they wait.
    if (name == "pthread_setcanceltype") return reinterpret_cast<void*>(&do_nothing);
    return name == "syscall" ? reinterpret_cast<void*>(&cancellable_syscall) : nullptr;
  }
  if (name == "jack_client_close") return reinterpret_cast<void*>(&JackHook::close);
  if (name == "jack_on_shutdown") return reinterpret_cast<void*>(&JackHook::install);
  // PortAudio prints its ALSA failures, and does not export the call that turns this off.
  if (name == "vfprintf" || name == "__vfprintf_chk" || name == "fflush" || name == "jack_set_error_function")
    return reinterpret_cast<void*>(&do_nothing);
  return name.starts_with("jack_") ? dlsym(jack, symbol) : nullptr;
}

/// Edits the symbols of a library that the loader has already accepted, so that a copy calls its own
/// functions rather than the original's, and the substitutes above.
void rebind(std::vector<char>& image, void* jack) {
  const auto& header = *reinterpret_cast<ElfW(Ehdr)*>(image.data());
  const std::span sections(reinterpret_cast<ElfW(Shdr)*>(image.data() + header.e_shoff), header.e_shnum);
  for (const auto& section : sections) {
    if (section.sh_type != SHT_DYNSYM) continue;
    const char* names = image.data() + sections[section.sh_link].sh_offset;
    for (auto& symbol : std::span(reinterpret_cast<ElfW(Sym)*>(image.data() + section.sh_offset),
                                  section.sh_size / sizeof(ElfW(Sym)))) {
      if (symbol.st_shndx != SHN_UNDEF) {
        symbol.st_other = STV_PROTECTED;
      } else if (void* address = substitute(names + symbol.st_name, jack)) {
        symbol.st_other = STV_HIDDEN;
        symbol.st_shndx = SHN_ABS;
        symbol.st_value = reinterpret_cast<ElfW(Addr)>(address);
      }
    }
  }
}

/// Loads again the library that holds `text`. A function's address would not do: it may be a stub in the
/// program.
Result<void*> load_copy(const char* name, const char* text, void* jack) {
  const auto failed = [name](const char* cause) {
    return Error(ErrorCode::device, fmt::format("cannot load {}: {}", name, cause));
  };
  Dl_info original{};
  if (dladdr(text, &original) == 0) return failed("its file is unknown");
  std::vector<char> image(std::filesystem::file_size(original.dli_fname));
  if (!std::ifstream(original.dli_fname, std::ios::binary).read(image.data(), std::ssize(image)))
    return failed("its file cannot be read");
  rebind(image, jack);

  // Not through "self", which a debugger would take for its own process.
  const std::filesystem::path descriptors = std::filesystem::canonical("/proc/self/fd");
  // It stays open, because the loader would take a later copy with the same number for this one.
  const int file = memfd_create(name, MFD_CLOEXEC);
  if (file < 0) return failed(std::strerror(errno));
  const bool written = write(file, image.data(), image.size()) == std::ssize(image);
  void* library = written ? dlopen((descriptors / std::to_string(file)).c_str(), RTLD_NOW) : nullptr;
  if (library != nullptr) return library;
  close(file);
  return failed(written ? dlerror() : "there is no room for it");
}

}  // namespace

std::thread start_quiet_thread(const char* name, std::function<void()> work) {
  // A thread inherits its mask, which leaves no moment at which it could take a signal.
  struct Blocked {
    sigset_t before{};
    Blocked() {
      sigset_t signals;
      sigfillset(&signals);
      for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&signals, fault);
      pthread_sigmask(SIG_BLOCK, &signals, &before);
    }
    ~Blocked() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  } const blocked;
  return std::thread([name, work = std::move(work)] {
    pthread_setname_np(pthread_self(), name);
    work();
  });
}

Result<PortAudioCopy*> PortAudioCopy::load() {
  static std::once_flag silenced;
  std::call_once(silenced, [] {
    snd_lib_error_set_handler(&ignore_alsa);
    // ALSA's JACK plug-in uses the original.
    jack_set_error_function(&ignore_jack);
    jack_set_info_function(&ignore_jack);
  });

  // Kept if the next step fails, so that trying again and again piles up nothing.
  static void* spare_jack = nullptr;
  if (spare_jack == nullptr) {
    const Result<void*> jack = load_copy("JACK", jack_get_version_string(), nullptr);
    if (!jack) return jack.error();
    for (const char* setter : {"jack_set_error_function", "jack_set_info_function"})
      reinterpret_cast<decltype(&jack_set_error_function)>(dlsym(*jack, setter))(&ignore_jack);
    spare_jack = *jack;
  }
  const Result<void*> library = load_copy("PortAudio", Pa_GetVersionInfo()->versionText, spare_jack);
  if (!library) return library.error();
  return new PortAudioCopy(*library, std::exchange(spare_jack, nullptr));
}

void* PortAudioCopy::find(const char* name) noexcept {
  JackHook::current = this;
  return dlsym(library_, name);
}

void PortAudioCopy::leave_jack() {
  const auto close_client = reinterpret_cast<decltype(&jack_client_close)>(dlsym(jack_, "jack_client_close"));
  if (jack_client_ != nullptr)
    close_client(static_cast<jack_client_t*>(std::exchange(jack_client_, nullptr)));
}

int PortAudioCopy::initialize() {
  return reinterpret_cast<decltype(&Pa_Initialize)>(find("Pa_Initialize"))();
}

}  // namespace mixtide::detail
