if(EMSCRIPTEN)
  include(web/suites.cmake)
  return()
endif()

find_package(GTest REQUIRED)
if(NOT WIN32)
  find_package(rapidcheck REQUIRED)
endif()
find_package(fmt REQUIRED)
include(GoogleTest)

set(MIXTIDE_SOUNDS_DIR ${PROJECT_SOURCE_DIR}/../shared/sounds
  CACHE PATH "Real audio files with a manifest.tsv; tests that need them skip without it")

mixtide_sources(support_sources support)
if(WIN32)
  list(FILTER support_sources EXCLUDE REGEX "support/(allocations|process|sound_servers)\\.cpp$")
endif()
add_library(mixtide_test_support STATIC ${support_sources})
# On their own, so that suites which link no engine need not pull them in.
set_source_files_properties(support/random_game.cpp support/random_score.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
mixtide_configure(mixtide_test_support)
target_include_directories(mixtide_test_support
  PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/io/include)
target_compile_definitions(mixtide_test_support PRIVATE
  MIXTIDE_SOUNDS_DIR="${MIXTIDE_SOUNDS_DIR}" MIXTIDE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(mixtide_test_support PUBLIC GTest::gmock fmt::fmt)
if(MINGW)
  # So that support/windows/allocations.cpp sees every use of the heap.
  set(heap_calls malloc calloc realloc free __imp__aligned_malloc __imp__aligned_free)
  list(TRANSFORM heap_calls PREPEND LINKER:--wrap=)
  target_link_options(mixtide_test_support INTERFACE -static ${heap_calls})
endif()

# mixtide_test(<name> LAYER dsp|core|io [LABEL <label>] [SERIAL] [SOURCES <files>] [LIBRARIES <targets>])
# One executable, <name>_tests, from the calling folder's sources. It links the layer's objects and those below.
function(mixtide_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg SERIAL "LAYER;LABEL" "SOURCES;LIBRARIES")
  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  if(NOT arg_LABEL)
    set(arg_LABEL ${name})
  endif()
  add_executable(${name}_tests ${arg_SOURCES})
  mixtide_configure(${name}_tests)
  # Test bodies compile twice as fast unoptimised, and the time goes into the library and the support code.
  mixtide_gnu_options(${name}_tests -O0)
  if(MINGW)
    target_compile_options(${name}_tests PRIVATE -Wa,-mbig-obj)
  endif()
  foreach(layer dsp core io)
    target_link_libraries(${name}_tests PRIVATE mixtide_${layer}_objects)
    if(layer STREQUAL arg_LAYER)
      break()
    endif()
  endforeach()
  target_link_libraries(${name}_tests PRIVATE mixtide_test_support GTest::gmock_main ${arg_LIBRARIES})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${arg_LABEL} TIMEOUT 300 RUN_SERIAL ${arg_SERIAL})
endfunction()

# A suite is a folder with a CMakeLists.txt, one or two levels down.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
if(CMAKE_CROSSCOMPILING)
  list(FILTER suites INCLUDE REGEX "/tests/(dsp|core|io/[a-z]+|ports)/CMakeLists.txt$")
endif()
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
