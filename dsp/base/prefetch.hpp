#pragma once

#if !defined(__GNUC__) && !defined(__clang__)
#include <intrin.h>
#endif

namespace mixtide::dsp {

/// Hints that a cache line will be read soon. The address need not be valid.
[[gnu::always_inline]] inline void prefetch(const void* address) noexcept {
#if defined(__GNUC__) || defined(__clang__)
  __builtin_prefetch(address);
#elif defined(_M_ARM64)
  __prefetch(address);
#else
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

}  // namespace mixtide::dsp
