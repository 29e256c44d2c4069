// All that the commands print goes through here, so that no file or scene can send the terminal a control
// code.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <mixtide/result.hpp>
#include <mixtide/units.hpp>
#include "tools/cli/commands.hpp"

namespace mixtide::cli {

/// One line of results, on standard output.
void print(std::string_view line);
/// False once standard output has failed.
bool output_works();
/// One line about the work, on standard error.
void say(std::string_view line);
void warn(std::string_view line);
/// Says what went wrong, and gives the status that goes with it.
Status fail(const Error& error);

/// "1:05.250".
std::string clock_time(Seconds time, int decimals = 3);
/// "1 bus", "2 buses".
std::string counted(std::size_t count, std::string_view one, std::string_view many);

/// A line on a terminal that is redrawn while long work goes on, and wiped afterwards.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Both give false once the user has interrupted.
  bool show(std::string_view text);
  bool show(std::string_view label, double fraction);

 private:
  std::chrono::steady_clock::time_point drawn_ = std::chrono::steady_clock::now();
};

}  // namespace mixtide::cli
