find_package(hwy REQUIRED GLOBAL)
pkg_check_modules(MIXTIDE_KISSFFT REQUIRED IMPORTED_TARGET GLOBAL kissfft-float)

mixtide_objects(mixtide_dsp_objects .)
# Effects take their values as the structs of <mixtide/effects.hpp>, already clamped.
target_include_directories(mixtide_dsp_objects PUBLIC ../core/include)
target_link_libraries(mixtide_dsp_objects PUBLIC hwy::hwy PkgConfig::MIXTIDE_KISSFFT)
# SSSE3 would be one more copy of every kernel, for processors that the baseline code already serves.
# SVE's vectors have no size at compile time, so the kernels could not hold them as members.
set(disabled HWY_SSSE3+HWY_SVE+HWY_SVE2+HWY_SVE_256+HWY_SVE2_128)
if(MIXTIDE_SANITIZER)
  # The AVX-512 copy is the AVX2 source at the same width, and instrumented kernels are slow to compile.
  string(APPEND disabled +HWY_AVX3)
endif()
target_compile_definitions(mixtide_dsp_objects PUBLIC "HWY_DISABLED_TARGETS=(${disabled})")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  # All of them have NEON. Highway's own check also asks for AES, which a Raspberry Pi 4 lacks.
  target_compile_definitions(mixtide_dsp_objects PUBLIC HWY_COMPILE_ONLY_STATIC)
endif()
mixtide_gnu_options(mixtide_dsp_objects -fno-math-errno)

# Highway includes these again for each target, so they cannot share a translation unit.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *kernel*.cpp reverb_network.cpp simd.cpp)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MIXTIDE_SANITIZER)
  target_compile_options(mixtide_dsp_objects PRIVATE -O1)
  # Every access of theirs is still checked. A check on each inlined intrinsic would take minutes to compile.
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS
    "-fno-sanitize=undefined,float-cast-overflow;-fno-sanitize-address-use-after-scope;-Qunused-arguments")
endif()
