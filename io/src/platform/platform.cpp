#include "io/src/platform/platform.hpp"

#include <pthread.h>

#include <csignal>
#include <utility>

namespace mixtide::detail {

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

}  // namespace mixtide::detail
