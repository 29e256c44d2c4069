#include "tools/cli/interrupt.hpp"

#include <windows.h>

#include <atomic>
#include <cstdlib>

namespace mixtide::cli {
namespace {

std::atomic<bool> caught = false;

/// Runs on a thread of the system's.
BOOL WINAPI on_console_event(DWORD event) {
  caught = true;
  // After any other event, such as the closing of the window, the process ends as soon as this returns.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void catch_interrupts() {
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

bool interrupted() {
  return caught;
}

void pass_on_interrupt() {
  if (interrupted()) std::exit(static_cast<int>(CONTROL_C_EXIT));
}

void report_oversized_files() {}

}  // namespace mixtide::cli
