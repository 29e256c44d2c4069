#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
#elif defined(_M_ARM64)
#include <intrin.h>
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
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
  static constexpr std::uintptr_t flush_bits = 0x8040;
  static std::uintptr_t mode() noexcept { return _mm_getcsr(); }
  static void set_mode(std::uintptr_t bits) noexcept { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
  static constexpr std::uintptr_t flush_bits = 1 << 24;
  static std::uintptr_t mode() noexcept {
    std::uintptr_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void set_mode(std::uintptr_t bits) noexcept { asm volatile("msr fpcr, %0" ::"r"(bits) : "memory"); }
#elif defined(_M_ARM64)
  static constexpr std::uintptr_t flush_bits = 1 << 24;
  static std::uintptr_t mode() noexcept { return _ReadStatusReg(ARM64_FPCR); }
  static void set_mode(std::uintptr_t bits) noexcept { _WriteStatusReg(ARM64_FPCR, bits); }
#elif defined(__arm__)
  static constexpr std::uintptr_t flush_bits = 1 << 24;
  static std::uintptr_t mode() noexcept {
    std::uintptr_t bits = 0;
    asm volatile("vmrs %0, fpscr" : "=r"(bits));
    return bits;
  }
  static void set_mode(std::uintptr_t bits) noexcept {
    asm volatile("vmsr fpscr, %0" ::"r"(bits) : "memory");
  }
#elif defined(__wasm__)
  // WebAssembly has no such mode.
  static constexpr std::uintptr_t flush_bits = 0;
  static std::uintptr_t mode() noexcept { return 0; }
  static void set_mode(std::uintptr_t) noexcept {}
#else
#error "FlushToZero needs this processor's floating-point control register"
#endif

  std::uintptr_t saved_;
};

/// Where FlushToZero can do nothing, a feedback path adds this and takes it off again, which rounds a dying
/// value to zero long before it is denormal. It is 0 elsewhere.
#if defined(__wasm__)
inline constexpr float denormal_guard = 1e-18f;
#else
inline constexpr float denormal_guard = 0;
#endif

constexpr float without_denormal(float value) noexcept {
  return denormal_guard == 0 ? value : value + denormal_guard - denormal_guard;
}

}  // namespace mixtide::dsp
