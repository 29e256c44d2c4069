# Settings that every Mixtide target shares.

function(mixtide_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<NOT:$<BOOL:${MIXTIDE_UNITY}>>:-Wshadow>
    $<$<BOOL:${MIXTIDE_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # Most of a source's build time goes into the headers and templates that it shares with its neighbours.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MIXTIDE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP main)
endfunction()

# Gives the sources below these folders a translation unit of their own.
function(mixtide_unit name)
  mixtide_sources(sources ${ARGN})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
endfunction()

# Optimises a target less than Release does, where its code is not worth the build time.
function(mixtide_optimise target level)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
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
  # With no DEFINE_SYMBOL, a source compiles to the same object for a static and a shared build.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE CXX DEFINE_SYMBOL ""
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  if(BUILD_SHARED_LIBS)
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
  else()
    # A project that enables only C links with the C compiler, which leaves out the C++ runtime.
    mixtide_cxx_runtime(runtime)
    foreach(library ${runtime})
      target_link_libraries(${target} INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
    endforeach()
  endif()
endfunction()

# Sets `out` to the libraries that the C++ compiler links and the C compiler does not.
function(mixtide_cxx_runtime out)
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  set(${out} ${runtime} PARENT_SCOPE)
endfunction()
