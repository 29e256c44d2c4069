#pragma once

#include <memory>

#include <mixtide/mixer.hpp>

namespace mixtide::detail {

/// Copies one bus's output, a quantum at a time, on the thread that renders. It must not outlive the mixer.
class MIXTIDE_API BusTap {
 public:
  /// The latest quantum, interleaved, with the mixer's channels. Only the master's is delayed by
  /// Mixer::latency().
  void read(Mixer& mixer, const Bus& bus, std::span<float> samples);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace mixtide::detail
