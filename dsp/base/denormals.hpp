#pragma once

#include <cstdint>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace mixtide::dsp {

/// Treats denormal floats as zero while it lives. A dying tail would otherwise run many times slower.
class FlushToZero {
 public:
  FlushToZero() noexcept : saved_(mode()) { set_mode(saved_ | flush_bits); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { set_mode(saved_); }

 private:
#if defined(__SSE2__)
  static constexpr std::uint64_t flush_bits = 0x8040;
  static std::uint64_t mode() noexcept { return _mm_getcsr(); }
  static void set_mode(std::uint64_t bits) noexcept { _mm_setcsr(static_cast<unsigned>(bits)); }
#else
#error "FlushToZero needs this processor's floating-point control register"
#endif

  std::uint64_t saved_;
};

}  // namespace mixtide::dsp
