#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "io/src/engine/sound_files.hpp"

namespace mixtide::detail {

/// Decodes clips one after another on a thread of its own, so that a long load never starves a stream.
class Loader {
 public:
  /// With `in_line` there is no thread, and load() does the work.
  Loader(SoundFiles& files, bool in_line) : files_(files) {
    if (!in_line) thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }

  Clip load(const SoundPath& sound) {
    ClipBuilder builder;
    Clip clip = builder.clip();
    if (thread_.joinable()) {
      const std::scoped_lock lock(mutex_);
      jobs_.push_back({sound, std::move(builder)});
      wake_.notify_one();
    } else {
      files_.load(sound, std::move(builder));
    }
    return clip;
  }

 private:
  struct Job {
    SoundPath sound;
    ClipBuilder builder;
  };

  void run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
      Job job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      files_.load(job.sound, std::move(job.builder));
      lock.lock();
    }
  }

  SoundFiles& files_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Job> jobs_;
  std::jthread thread_;
};

}  // namespace mixtide::detail
