# Builds everything under MIXTIDE_SANITIZER, a list as for -fsanitize. The presets asan, tsan and rtsan set it.
add_compile_options(-fsanitize=${MIXTIDE_SANITIZER} -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_link_options(-fsanitize=${MIXTIDE_SANITIZER})
add_compile_definitions(_GLIBCXX_ASSERTIONS)
if(MIXTIDE_SANITIZER MATCHES realtime)
  add_compile_definitions(MIXTIDE_REALTIME_SANITIZER)
endif()

# These builds are made afresh and run once, so compiling is most of their cost. Only the code that touches
# every sample is optimised, and the standard headers are parsed once for each large target.
function(mixtide_finish_sanitized_build)
  target_compile_options(mixtide_dsp_objects PRIVATE -O1)
  if(MIXTIDE_BUILD_FUZZERS)
    target_compile_options(mixtide_core_objects PRIVATE -fsanitize=fuzzer-no-link)
    target_compile_options(mixtide_io_objects PRIVATE -fsanitize=fuzzer-no-link)
  endif()
  set(standard <algorithm> <atomic> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <random> <span> <string> <thread> <unordered_map> <variant> <vector>)
  foreach(target mixtide_core_objects mixtide_io_objects mixtide_cli)
    target_precompile_headers(${target} PRIVATE ${standard} <fmt/core.h>)
  endforeach()
  foreach(target mixtide_test_support dsp_tests core_tests engine_tests capi_tests files_tests scene_tests
      device_tests)
    target_precompile_headers(${target} PRIVATE ${standard} <gtest/gtest.h>)
  endforeach()
endfunction()
cmake_language(DEFER CALL mixtide_finish_sanitized_build)
