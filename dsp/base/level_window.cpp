#include "dsp/base/level_window.hpp"

#include <numeric>

namespace mixtide::dsp {
namespace {

Level join(Level a, Level b) {
  return {std::max(a.peak, b.peak), a.energy + b.energy};
}

}  // namespace

LevelWindow::LevelWindow(int rate, int quantum, float seconds) : quantum_(quantum) {
  const int quanta = std::max(static_cast<int>(std::lround(seconds * rate / quantum)), 1);
  quanta_per_slot_ = (quanta + max_slots - 1) / max_slots;
  slot_count_ = quanta / quanta_per_slot_;
}

void LevelWindow::add(Level level) noexcept {
  open_ = join(open_, level);
  if (++open_quanta_ < quanta_per_slot_) return;
  slots_[oldest_] = open_;
  if (++oldest_ == slot_count_) oldest_ = 0;
  open_ = {};
  open_quanta_ = 0;
  // Summed afresh: a running total would never get back to exactly 0.
  closed_ = std::accumulate(slots_.begin(), slots_.begin() + slot_count_, Level{}, join);
}

void LevelWindow::reset() noexcept {
  oldest_ = open_quanta_ = 0;
  open_ = closed_ = {};
  slots_ = {};
}

}  // namespace mixtide::dsp
