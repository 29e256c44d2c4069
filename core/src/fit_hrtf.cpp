#include "core/src/internal/fit_hrtf.hpp"

namespace mixtide::detail {

std::shared_ptr<const dsp::Hrtf> fit_hrtf(std::span<const dsp::Measurement> measurements, int rate) {
  auto hrtf = std::make_shared<dsp::Hrtf>(dsp::design_hrtf(measurements, rate));
  return hrtf->mid[0].empty() ? nullptr : hrtf;
}

}  // namespace mixtide::detail
