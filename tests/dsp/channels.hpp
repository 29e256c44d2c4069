// Signals of any number of channels, and plain convolution to compare with.
#pragma once

#include <algorithm>
#include <vector>

#include "dsp/base/block.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::test {

using Channels = std::vector<Samples>;

inline Channels noises(int channels, int frames, unsigned seed) {
  Channels signal(channels);
  for (Samples& samples : signal) samples = noise(frames, seed++);
  return signal;
}

/// Lets `work` change each quantum of a signal in turn.
template <class Work>
Channels by_quanta(Channels signal, int quantum, Work work) {
  dsp::Planar memory(static_cast<int>(signal.size()), quantum);
  const dsp::Block block = memory.block(quantum);
  for (std::size_t first = 0; first < signal[0].size(); first += quantum) {
    for (int c = 0; c < block.channels; ++c) std::copy_n(&signal[c][first], quantum, block[c]);
    work(block);
    for (int c = 0; c < block.channels; ++c) std::copy_n(block[c], quantum, &signal[c][first]);
  }
  return signal;
}

/// As long as `signal`.
inline Samples convolved(const Samples& signal, const Samples& filter) {
  std::vector<double> sums(signal.size());
  for (std::size_t i = 0; i < signal.size(); ++i) {
    const double x = signal[i];
    const std::size_t taps = x == 0 ? 0 : std::min(filter.size(), signal.size() - i);
    for (std::size_t t = 0; t < taps; ++t) sums[i + t] += x * filter[t];
  }
  return {sums.begin(), sums.end()};
}

inline Samples blend(Samples a, double a_gain, const Samples& b, double b_gain) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(a[i] * a_gain + b[i] * b_gain);
  return a;
}

/// The largest difference, over the largest sample that is wanted.
inline double error_db(const Samples& got, const Samples& wanted) {
  return to_db(max_difference(got, wanted) / peak(wanted));
}

}  // namespace mixtide::test
