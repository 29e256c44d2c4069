#include "tools/cli/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace mixtide::cli {
namespace {

std::atomic<int> caught = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int number) { caught = number; };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Under nohup it is ignored, and should stay so.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

bool interrupted() {
  return caught != 0;
}

void pass_on_interrupt() {
  if (!interrupted()) return;
  std::signal(caught, SIG_DFL);
  std::raise(caught);
}

void report_oversized_files() {
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace mixtide::cli
