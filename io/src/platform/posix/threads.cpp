#include "io/src/platform/platform.hpp"

#include <pthread.h>

#include <csignal>
#include <utility>

namespace mixtide::detail {
namespace {

void name_this_thread([[maybe_unused]] const char* name) {
#if defined(__APPLE__)
  pthread_setname_np(name);
#elif defined(__linux__)
  pthread_setname_np(pthread_self(), name);
#endif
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
    name_this_thread(name);
    work();
  });
}

}  // namespace mixtide::detail
