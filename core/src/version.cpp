#include <mixtide/version.hpp>

#include "dsp/base/simd.hpp"

namespace mixtide {

const char* version() noexcept {
  return MIXTIDE_VERSION;
}

const char* simd_target() noexcept {
  return dsp::choose_simd_target();
}

}  // namespace mixtide
