// Clocks and percentiles, for `mixtide bench` and the benchmarks.
#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <vector>

namespace mixtide::bench {

/// Nanoseconds of this thread's CPU time that `work` takes. Reading that clock is a system call, so the work
/// should last tens of microseconds.
template <class Work>
double cpu_ns(Work&& work) {
  timespec start{};
  timespec end{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  work();
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
  return 1e9 * static_cast<double>(end.tv_sec - start.tv_sec) +
         static_cast<double>(end.tv_nsec - start.tv_nsec);
}

/// Nanoseconds that pass while `work` runs.
template <class Work>
double wall_ns(Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

struct Percentiles {
  double p50 = 0;
  double p99 = 0;
  double p999 = 0;
  double worst = 0;
};

/// By nearest rank: each is the least value that so large a share of the values does not exceed.
inline Percentiles percentiles(std::vector<double> values) {
  if (values.empty()) return {};
  std::sort(values.begin(), values.end());
  const auto at = [&](std::size_t per_mille) { return values[(values.size() * per_mille + 999) / 1000 - 1]; };
  return {at(500), at(990), at(999), values.back()};
}

}  // namespace mixtide::bench
