#include "tools/cli/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "tools/cli/interrupt.hpp"
#include "tools/cli/plain_text.hpp"
#include "tools/cli/system.hpp"

namespace mixtide::cli {
namespace {

bool progress_visible = false;

void wipe_progress() {
  if (progress_visible) std::fputs("\r\x1b[K", stderr);
  progress_visible = false;
}

void write_line(std::FILE* stream, std::string_view prefix, std::string_view line) {
  wipe_progress();
  std::fputs(fmt::format("{}{}\n", prefix, printable(line)).c_str(), stream);
  std::fflush(stream);
}

}  // namespace

void print(std::string_view line) {
  write_line(stdout, "", line);
}

bool output_works() {
  return std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
}

void say(std::string_view line) {
  write_line(stderr, "mixtide: ", line);
}

void warn(std::string_view line) {
  write_line(stderr, "mixtide: warning: ", line);
}

Status fail(const Error& error) {
  say(error.message());
  const ErrorCode code = error.code();
  bool outside = code == ErrorCode::output || code == ErrorCode::device || code == ErrorCode::cancelled;
  return outside ? Status::failed : Status::bad_input;
}

std::string clock_time(Seconds time, int decimals) {
  const double scale = std::pow(10, decimals);
  const double seconds = std::round(time.count() * scale) / scale;
  return fmt::format("{:.0f}:{:0{}.{}f}", std::floor(seconds / 60), std::fmod(seconds, 60),
                     decimals == 0 ? 2 : decimals + 3, decimals);
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

Progress::~Progress() {
  wipe_progress();
}

bool Progress::show(std::string_view text) {
  static const bool terminal = errors_go_to_terminal();
  const auto now = std::chrono::steady_clock::now();
  if (terminal && now - drawn_ >= std::chrono::milliseconds(200)) {
    // Wrapping is switched off meanwhile, since a line that wraps cannot be redrawn.
    std::fputs(fmt::format("\r\x1b[?7l{}\x1b[K\x1b[?7h", printable(text)).c_str(), stderr);
    progress_visible = true;
    drawn_ = now;
  }
  return !interrupted();
}

bool Progress::show(std::string_view label, double fraction) {
  constexpr int width = 24;
  fraction = std::clamp(fraction, 0.0, 1.0);
  const std::string bar(static_cast<std::size_t>(fraction * width), '#');
  return show(fmt::format("[{:.<{}}] {:3.0f}% {}", bar, width, 100 * fraction, label));
}

}  // namespace mixtide::cli
