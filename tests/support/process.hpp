// Runs other programs: encoders, sound servers and the mixtide command.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "tests/support/folders.hpp"

namespace mixtide::test {

struct ProcessOptions {
  std::filesystem::path folder{};                    ///< Where it runs; the test's own by default.
  std::map<std::string, std::string> environment{};  ///< Added to the test's.
};

struct Finished {
  int status;  ///< The exit status, or 128 + the signal that ended it.
  std::string out;
  std::string err;
};

/// A running program, found on PATH and given its arguments without a shell. Killed if dropped while it runs.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  void signal(int number) const;
  /// Writes to its standard input.
  void send(std::string_view text) const;
  /// What it has printed so far.
  std::string out() const { return read_bytes(logs_ / "out"); }
  std::string err() const { return read_bytes(logs_ / "err"); }
  /// Closes its input and waits. Past `limit` it is killed.
  Finished wait(std::chrono::milliseconds limit = std::chrono::minutes(2));

 private:
  TempDir logs_;
  pid_t id_ = -1;
  int input_ = -1;
};

inline Finished run(const std::vector<std::string>& command, const ProcessOptions& options = {}) {
  return Process(command, options).wait();
}

/// How many threads this process has. On Windows, which starts some of its own, only Mixtide's count.
std::ptrdiff_t thread_count();

}  // namespace mixtide::test
