if(NOT MIXTIDE_BUILD_FUZZERS)
  return()
endif()

if(MIXTIDE_SANITIZER)
  target_compile_options(mixtide_core_objects PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(mixtide_io_objects PRIVATE -fsanitize=fuzzer-no-link)
endif()

set(MIXTIDE_FUZZ_SECONDS 15 CACHE STRING "How long each fuzzer runs as a test")

# mixtide_fuzzer(<name> [FLAGS <libFuzzer's>]): a program, and a seeded run of it as a test.
function(mixtide_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" FLAGS)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  mixtide_configure(${name}_fuzzer)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE
    mixtide_dsp_objects mixtide_core_objects mixtide_io_objects mixtide_test_support)
  add_test(NAME fuzz.${name}
    COMMAND ${name}_fuzzer -seed=1 -max_total_time=${MIXTIDE_FUZZ_SECONDS} -timeout=60 ${arg_FLAGS})
  set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz)
endfunction()

file(GLOB seeds ${PROJECT_SOURCE_DIR}/tools/examples/scenes/* ${PROJECT_SOURCE_DIR}/tests/io/scene/*.json)
list(JOIN seeds , seeds)
mixtide_fuzzer(scene FLAGS -seed_inputs=${seeds})
mixtide_fuzzer(calls FLAGS -max_len=2000 -len_control=0)
