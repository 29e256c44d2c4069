find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)
find_package(fmt REQUIRED)

# The workloads are those of `mixtide bench`. The JACK server and the tone measurements are the tests'.
mixtide_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
set(cli ${PROJECT_SOURCE_DIR}/tools/cli)
set(support ${PROJECT_SOURCE_DIR}/tests/support)
add_executable(mixtide_bench ${sources} ${cli}/bench_workload.cpp ${cli}/bench_callbacks.cpp
  ${support}/folders.cpp ${support}/process.cpp ${support}/signals.cpp ${support}/sound_servers.cpp)
mixtide_configure(mixtide_bench)
target_include_directories(mixtide_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(mixtide_bench PRIVATE
  MIXTIDE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" MIXTIDE_SOUNDS_DIR=""
  MIXTIDE_BUILT_WITH="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG>")
# Only the peers' headers are used here, if they are present. Their libraries are looked for at run time.
pkg_check_modules(MIXTIDE_JACK REQUIRED IMPORTED_TARGET jack)
target_link_libraries(mixtide_bench PRIVATE
  mixtide::mixtide benchmark::benchmark hwy::hwy fmt::fmt GTest::gtest PkgConfig::MIXTIDE_JACK ${CMAKE_DL_LIBS})
