#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include <mixtide/stream.hpp>

namespace mixtide::detail {

/// Keeps all of an engine's streams refilled, from one thread.
class Streamer {
 public:
  /// With `in_line` there is no thread, and refill_all() does the work.
  explicit Streamer(bool in_line);

  void add(const Stream& stream);
  /// For an in-line streamer: decodes until every stream has all it wants.
  void refill_all();

 private:
  void run(const std::stop_token& stop);
  /// One piece for each stream in turn, so that none waits for another to fill. False if none was needed.
  bool refill_once();

  std::vector<Stream> streams_;  // The refilling thread's own.
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<Stream> added_;
  std::jthread thread_;
};

}  // namespace mixtide::detail
