#pragma once

#include <mixtide/export.h>

namespace mixtide {

/// The library's version, as "major.minor.patch".
MIXTIDE_API const char* version() noexcept;

/// The instruction set that the kernels chose on this processor, such as "AVX2".
MIXTIDE_API const char* simd_target() noexcept;

}  // namespace mixtide
