#pragma once

#include <array>
#include <cmath>

#include "dsp/base/bus_kernels.hpp"

namespace mixtide::dsp {

/// Peak and RMS over a sliding window of about the given length, and at least one quantum.
class LevelWindow {
 public:
  LevelWindow(int rate, int quantum, float seconds);

  /// Once a quantum.
  void add(Level level) noexcept;
  /// Of both channels together.
  float rms() const noexcept {
    const int quanta = slot_count_ * quanta_per_slot_ + open_quanta_;
    return std::sqrt((closed_.energy + open_.energy) / static_cast<float>(2 * quantum_ * quanta));
  }
  float peak() const noexcept { return std::max(closed_.peak, open_.peak); }
  /// Nothing but zeros in the window.
  bool silent() const noexcept { return peak() == 0; }
  void reset() noexcept;

 private:
  static constexpr int max_slots = 16;

  int quantum_;
  int quanta_per_slot_;
  int slot_count_;
  int oldest_ = 0;
  int open_quanta_ = 0;
  Level open_;    ///< The slot being filled.
  Level closed_;  ///< All full slots together.
  std::array<Level, max_slots> slots_{};
};

}  // namespace mixtide::dsp
