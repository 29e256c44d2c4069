# Settings that every Mixtide target shares.

function(mixtide_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${MIXTIDE_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Sets `out` to every C++ source below the given folders.
function(mixtide_sources out)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# A layer's objects. The libraries are made of these, and tests link them to reach what a shared library hides.
function(mixtide_objects target)
  mixtide_sources(sources ${ARGN})
  add_library(${target} OBJECT ${sources})
  mixtide_configure(${target})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  # A game that embeds Mixtide and names no build type still needs a mixer that meets its deadline.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
endfunction()

# A library that users link as mixtide::<name>, with its public headers in the caller's include/.
function(mixtide_library target name)
  add_library(${target} ${ARGN})
  add_library(mixtide::${name} ALIAS ${target})
  mixtide_configure(${target})
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endfunction()
