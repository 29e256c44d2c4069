#include "dsp/base/real_fft.hpp"

#include <kiss_fftr.h>

namespace mixtide::dsp {
namespace {

kiss_fftr_cfg plan_fft(int size, bool inverse, std::vector<std::byte>& memory) {
  // The first call only asks how much memory the plan needs.
  std::size_t bytes = 0;
  kiss_fftr_alloc(size, static_cast<int>(inverse), nullptr, &bytes);
  memory.resize(bytes);
  return kiss_fftr_alloc(size, static_cast<int>(inverse), memory.data(), &bytes);
}

}  // namespace

RealFft::RealFft(int least)
    : size_(2 * kiss_fft_next_fast_size((least + 1) / 2)),
      forward_(plan_fft(size_, false, forward_memory_)),
      inverse_(plan_fft(size_, true, inverse_memory_)) {}

void RealFft::forward(const float* samples, std::complex<float>* spectrum) noexcept {
  kiss_fftr(forward_, samples, reinterpret_cast<kiss_fft_cpx*>(spectrum));
}

void RealFft::inverse(const std::complex<float>* spectrum, float* samples) noexcept {
  kiss_fftri(inverse_, reinterpret_cast<const kiss_fft_cpx*>(spectrum), samples);
}

}  // namespace mixtide::dsp
