// How long audio callbacks take while a game is at work on another thread.
#pragma once

#include <array>

#include <mixtide/engine_options.hpp>
#include <mixtide/result.hpp>
#include <mixtide/units.hpp>
#include "tools/cli/bench_timing.hpp"

namespace mixtide::bench {

inline constexpr std::array callback_sizes{64, 128, 256};

/// The default quantum, or a smaller one that spreads the work evenly over callbacks of `frames`.
int quantum_for(int frames);

struct CallbackTimes {
  double deadline_us = 0;  ///< How long one callback's sound lasts.
  Percentiles us{};        ///< Wall-clock time, so it includes what the system takes away.
  int callbacks = 0;
  int late = 0;  ///< Those that took longer than the deadline.
};

/// Renders `voices` pitched sinc voices in real time for `length`. A second thread moves every voice 60 times
/// a second, in a slice every millisecond, and replaces one voice with each slice.
Result<CallbackTimes> time_callbacks(int voices, int frames, Seconds length, EngineOptions options = {});

}  // namespace mixtide::bench
