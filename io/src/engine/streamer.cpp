#include "io/src/engine/streamer.hpp"

namespace mixtide::detail {
namespace {

// The audio thread may not wake anyone, so the streamer looks for itself. This is also how long a seek can
// wait.
constexpr std::chrono::milliseconds poll_interval{4};

}  // namespace

Streamer::Streamer(bool in_line) {
  if (!in_line) thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Streamer::add(const Stream& stream) {
  if (!thread_.joinable()) {
    // Opened now, so that a play of a bad file fails before it takes anyone's voice.
    stream.refill();
    streams_.push_back(stream);
    return;
  }
  const std::scoped_lock lock(mutex_);
  added_.push_back(stream);
  wake_.notify_one();
}

bool Streamer::refill_once() {
  bool worked = false;
  std::erase_if(streams_, [&](const Stream& stream) {
    const Refill result = stream.refill();
    worked |= result == Refill::worked;
    return result == Refill::done;
  });
  return worked;
}

void Streamer::refill_all() {
  while (refill_once()) {
  }
}

void Streamer::run(const std::stop_token& stop) {
  const auto any_added = [&] { return !added_.empty(); };
  while (!stop.stop_requested()) {
    const bool worked = refill_once();
    std::unique_lock lock(mutex_);
    if (streams_.empty()) {
      wake_.wait(lock, stop, any_added);
    } else if (!worked) {
      wake_.wait_for(lock, stop, poll_interval, any_added);
    }
    streams_.insert(streams_.end(), added_.begin(), added_.end());
    added_.clear();
  }
}

}  // namespace mixtide::detail
