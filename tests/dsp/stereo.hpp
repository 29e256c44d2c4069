// Feeding whole signals to things that work a quantum at a time.
#pragma once

#include <algorithm>

#include <gtest/gtest.h>

#include <chrono>
#include "dsp/base/block.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::test {

using namespace std::chrono_literals;

inline constexpr int test_rate = 48000;
inline constexpr int test_quantum = 128;
/// The 15 ms that a change takes.
inline constexpr int change_frames = 720;
/// A 100 Hz sine of amplitude 0.5 steps by 0.0065 at most. Any step above this is a click.
inline constexpr double click = 0.012;

struct Stereo {
  Samples left, right;

  Stereo(Samples left_samples, Samples right_samples)
      : left(std::move(left_samples)), right(std::move(right_samples)) {}
  explicit Stereo(const Samples& both) : left(both), right(both) {}

  int frames() const { return static_cast<int>(left.size()); }

  /// Lets `work` change some of its frames as one block.
  template <class Work>
  void work_on(int first, int count, Work work) {
    dsp::Planar memory(2, count);
    const dsp::Block block = memory.block(count);
    std::copy_n(&left[first], count, block[0]);
    std::copy_n(&right[first], count, block[1]);
    work(block);
    std::copy_n(block[0], count, &left[first]);
    std::copy_n(block[1], count, &right[first]);
  }

  template <class Work>
  void work_on(Work work) {
    work_on(0, frames(), work);
  }

  bool operator==(const Stereo&) const = default;
};

inline Samples impulse(std::size_t frames) {
  Samples samples(frames);
  samples[0] = 1;
  return samples;
}

/// Runs a signal, cut to whole quanta, through `processor`. `before` is told the frame that each quantum
/// starts on.
template <class Processor, class Before>
Stereo run(Processor& processor, Stereo signal, Before before, int quantum = test_quantum) {
  signal.left.resize(signal.frames() / quantum * quantum);
  signal.right.resize(signal.left.size());
  for (int frame = 0; frame < signal.frames(); frame += quantum) {
    before(frame);
    signal.work_on(frame, quantum, [&](dsp::Block block) { processor.process(block); });
  }
  return signal;
}

template <class Processor>
Stereo run(Processor& processor, Stereo signal) {
  return run(processor, std::move(signal), [](int) {});
}

/// Holds an error to its bound, and puts the largest in the test's report (--gtest_output).
class ErrorBound {
 public:
  ErrorBound(const char* name, double bound) : name_(name), bound_(bound) {}
  ~ErrorBound() { testing::Test::RecordProperty(name_, testing::PrintToString(worst_)); }

  testing::AssertionResult holds(double error) {
    worst_ = std::max({worst_, error, -error});
    if (error <= bound_ && -error <= bound_) return testing::AssertionSuccess();
    return testing::AssertionFailure() << name_ << " is " << error << ", past " << bound_;
  }

 private:
  const char* name_;
  double bound_;
  double worst_ = 0;
};

}  // namespace mixtide::test
