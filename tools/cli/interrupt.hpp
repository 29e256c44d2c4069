// Signals, turned into requests that the commands can honour tidily.
#pragma once

namespace mixtide::cli {

/// From now on, Ctrl-C, SIGTERM and a hang-up only set interrupted(), and a closed pipe only fails the write.
void catch_interrupts();
bool interrupted();
/// If one was caught, ends the process by that signal, so that a shell's loop stops too.
void pass_on_interrupt();

/// Makes a write past the file size limit fail like any other, instead of ending the process.
void report_oversized_files();

}  // namespace mixtide::cli
