#include "dsp/base/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <kiss_fftr.h>

namespace mixtide::dsp {
namespace {

constexpr double floor_db = -100;
constexpr double top_db = -30;

double blackman(double position) {
  const double angle = 2 * std::numbers::pi * position;
  return 0.42 - 0.5 * std::cos(angle) + 0.08 * std::cos(2 * angle);
}

std::uint8_t to_byte(double magnitude) {
  const double scaled = 255 * (20 * std::log10(magnitude) - floor_db) / (top_db - floor_db);
  return scaled > 0 ? static_cast<std::uint8_t>(std::min(scaled, 255.0)) : 0;
}

}  // namespace

void byte_spectrum(std::span<const float> samples, std::span<std::uint8_t> bins) {
  if (bins.empty()) return;
  const int size = static_cast<int>(2 * bins.size());
  std::vector<float> windowed(size);
  for (int i = 0; i < size; ++i)
    windowed[i] = static_cast<float>(samples[i] * blackman(1.0 * i / size) / size);

  // The first call only asks how much memory the plan needs.
  std::size_t plan_bytes = 0;
  kiss_fftr_alloc(size, 0, nullptr, &plan_bytes);
  std::vector<std::byte> plan(plan_bytes);
  std::vector<kiss_fft_cpx> spectrum(bins.size() + 1);
  kiss_fftr(kiss_fftr_alloc(size, 0, plan.data(), &plan_bytes), windowed.data(), spectrum.data());

  for (std::size_t i = 0; i < bins.size(); ++i) bins[i] = to_byte(std::hypot(spectrum[i].r, spectrum[i].i));
}

}  // namespace mixtide::dsp
