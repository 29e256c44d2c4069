#include "dsp/spatial/hrtf.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/base/real_fft.hpp"
#include "dsp/spatial/kemar.hpp"

namespace mixtide::dsp {

std::shared_ptr<const Hrtf> built_in_hrtf() {
  auto hrtf = std::make_shared<Hrtf>();
  hrtf->rate = kemar::rate;
  for (int c = 0; c < field_channels; ++c) {
    std::vector<float>& filter = kemar::is_side[c] ? hrtf->side[c] : hrtf->mid[c];
    for (const float tap : kemar::taps[c]) filter.push_back(tap * kemar::step);
  }
  return hrtf;
}

PinkPower pink_power(const Hrtf& hrtf) {
  RealFft fft(hrtf.rate / 20);
  const int top = std::min(fft.bins() - 1, 20000 * fft.size() / hrtf.rate);
  // The bins are 20 Hz apart, and each stands for the band up to the next.
  const auto share = [&](int k) { return std::log1p(1.0 / k) / std::log1p(top); };

  PinkPower power;
  std::vector<std::complex<float>> spectrum(fft.bins());
  for (int c = 0; c < field_channels; ++c) {
    for (std::vector<float> filter : {hrtf.mid[c], hrtf.side[c]}) {
      filter.resize(fft.size());
      fft.forward(filter.data(), spectrum.data());
      for (int k = 1; k <= top; ++k) power.total += 2 * mean_square(c) * std::norm(spectrum[k]) * share(k);
    }
    if (c == 0) power.omni = power.total;
  }
  return power;
}

}  // namespace mixtide::dsp
