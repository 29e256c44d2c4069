#include "io/src/platform.hpp"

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
#include <vector>

namespace mixtide::detail {

/// Stands between the copies and jack_on_shutdown(), since PortAudio keeps that news to itself.
struct JackHook {
  static inline std::atomic<std::int64_t> era{0};
  static inline thread_local PortAudioCopy* initializing = nullptr;

  static void install(jack_client_t* client, JackShutdownCallback callback, void* argument) {
    initializing->on_jack_shutdown_ = callback;
    initializing->jack_argument_ = argument;
    initializing->jack_era_ = era.load();
    jack_on_shutdown(client, &JackHook::shut_down, initializing);
  }

  static void shut_down(void* user) {
    const auto& copy = *static_cast<PortAudioCopy*>(user);
    // The first connection to hear of it speaks for all those of its time.
    std::int64_t joined = copy.jack_era_;
    era.compare_exchange_strong(joined, joined + 1);
    copy.on_jack_shutdown_.load()(copy.jack_argument_);
  }
};

namespace {

[[noreturn]] void halt_thread() {
  for (;;) pause();
}

int do_nothing() {
  return 0;
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): ALSA dictates the type.
void ignore_alsa(const char*, int, const char*, int, const char*, ...) {}
void ignore_jack(const char*) {}

/// What a copy calls in place of one of its imports, or null to leave that alone.
void* substitute(std::string_view name) {
  if (name == "__assert_fail") return reinterpret_cast<void*>(&halt_thread);
  if (name == "jack_on_shutdown") return reinterpret_cast<void*>(&JackHook::install);
  // PortAudio prints its ALSA failures, and does not export the call that turns this off.
  if (name == "vfprintf" || name == "__vfprintf_chk" || name == "fflush" || name == "jack_set_error_function")
    return reinterpret_cast<void*>(&do_nothing);
  return nullptr;
}

/// Edits the symbols of a library that the loader has already accepted, so that a copy calls its own
/// functions rather than the original's, and the substitutes above.
void rebind(std::vector<char>& image) {
  const auto& header = *reinterpret_cast<ElfW(Ehdr)*>(image.data());
  const std::span sections(reinterpret_cast<ElfW(Shdr)*>(image.data() + header.e_shoff), header.e_shnum);
  for (const auto& section : sections) {
    if (section.sh_type != SHT_DYNSYM) continue;
    const char* names = image.data() + sections[section.sh_link].sh_offset;
    for (auto& symbol : std::span(reinterpret_cast<ElfW(Sym)*>(image.data() + section.sh_offset),
                                  section.sh_size / sizeof(ElfW(Sym)))) {
      if (symbol.st_shndx != SHN_UNDEF) {
        symbol.st_other = STV_PROTECTED;
      } else if (void* address = substitute(names + symbol.st_name)) {
        symbol.st_other = STV_HIDDEN;
        symbol.st_shndx = SHN_ABS;
        symbol.st_value = reinterpret_cast<ElfW(Addr)>(address);
      }
    }
  }
}

Error cannot_load(const char* cause) {
  return {ErrorCode::device, fmt::format("cannot load PortAudio: {}", cause)};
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
    jack_set_error_function(&ignore_jack);
    jack_set_info_function(&ignore_jack);
  });

  // The text lies inside the library, whereas a function's address may be a stub in the program.
  Dl_info original{};
  if (dladdr(Pa_GetVersionInfo()->versionText, &original) == 0) return cannot_load("its file is unknown");
  std::vector<char> image(std::filesystem::file_size(original.dli_fname));
  if (!std::ifstream(original.dli_fname, std::ios::binary).read(image.data(), std::ssize(image)))
    return cannot_load("its file cannot be read");
  rebind(image);

  // Not through "self", which a debugger would take for its own process.
  const std::filesystem::path descriptors = std::filesystem::canonical("/proc/self/fd");
  // It stays open, because the loader would take a later copy with the same number for this one.
  const int file = memfd_create("portaudio", MFD_CLOEXEC);
  if (file < 0) return cannot_load(std::strerror(errno));
  const bool written = write(file, image.data(), image.size()) == std::ssize(image);
  void* library = written ? dlopen((descriptors / std::to_string(file)).c_str(), RTLD_NOW) : nullptr;
  if (library != nullptr) return new PortAudioCopy(library);
  close(file);
  return cannot_load(written ? dlerror() : "there is no room for it");
}

void* PortAudioCopy::find(const char* name) const noexcept {
  return dlsym(library_, name);
}

int PortAudioCopy::initialize() {
  jack_era_ = -1;
  JackHook::initializing = this;
  return reinterpret_cast<decltype(&Pa_Initialize)>(find("Pa_Initialize"))();
}

bool PortAudioCopy::jack_has_gone() const noexcept {
  const std::int64_t joined = jack_era_;
  return joined >= 0 && joined != JackHook::era;
}

}  // namespace mixtide::detail
