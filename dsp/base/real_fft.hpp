#pragma once

#include <complex>
#include <cstddef>
#include <vector>

struct kiss_fftr_state;

namespace mixtide::dsp {

/// KissFFT's transform of real samples. Once it is made, it does not allocate. Neither way is scaled, so
/// there and back multiplies by size().
class RealFft {
 public:
  /// Takes the first even size from `least` on whose factors are 2, 3 and 5. With others KissFFT allocates.
  explicit RealFft(int least);
  RealFft(const RealFft&) = delete;
  RealFft& operator=(const RealFft&) = delete;

  int size() const noexcept { return size_; }
  int bins() const noexcept { return size_ / 2 + 1; }
  void forward(const float* samples, std::complex<float>* spectrum) noexcept;
  void inverse(const std::complex<float>* spectrum, float* samples) noexcept;

 private:
  int size_;
  std::vector<std::byte> forward_memory_, inverse_memory_;
  kiss_fftr_state* forward_;
  kiss_fftr_state* inverse_;
};

}  // namespace mixtide::dsp
