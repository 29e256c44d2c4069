# Settings that every Mixtide target shares.

# Adds options that only GCC and Clang's own driver understand.
function(mixtide_gnu_options target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# Puts sources in one translation unit, but for those that include <windows.h>, whose macros would reach the rest.
function(mixtide_group name)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${name})
  list(FILTER ARGN INCLUDE REGEX "/windows/[^/]+$")
  if(ARGN)
    set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP windows)
  endif()
endfunction()

function(mixtide_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(MSVC)
    # 4068 and 5030 are about GCC's pragmas and attributes, which are only hints.
    target_compile_options(${target} PRIVATE /utf-8 /bigobj /permissive- /Zc:preprocessor /wd4068 /wd5030)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # It trusts that its own copy of a template leaves a register alone, though the linker may keep another unit's.
    target_compile_options(${target} PRIVATE -fno-ipa-ra)
  endif()
  mixtide_gnu_options(${target} -Wall -Wextra $<$<NOT:$<BOOL:${MIXTIDE_UNITY}>>:-Wshadow>
    $<$<BOOL:${MIXTIDE_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # Most of a source's build time goes into the headers and templates that it shares with its neighbours.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MIXTIDE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  mixtide_group(main ${sources})
endfunction()

# Gives the sources below these folders a translation unit of their own.
function(mixtide_unit name)
  mixtide_sources(sources ${ARGN})
  mixtide_group(${name} ${sources})
endfunction()

# Optimises a target less than Release does, where its code is not worth the build time.
function(mixtide_optimise target level)
  mixtide_gnu_options(${target} $<$<CONFIG:Release>:-O${level}>)
endfunction()

# Sets `out` to every C++ source below the given folders. Of windows/ and posix/, only the platform's own counts.
function(mixtide_sources out)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
  if(WIN32)
    list(FILTER found EXCLUDE REGEX "/posix/[^/]+$")
  else()
    list(FILTER found EXCLUDE REGEX "/windows/[^/]+$")
  endif()
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# Has MIXTIDE_API export, in a target whose code goes into a DLL.
function(mixtide_exports target)
  if(WIN32 AND BUILD_SHARED_LIBS)
    target_compile_definitions(${target} PRIVATE MIXTIDE_BUILDING_DLL)
  endif()
endfunction()

# A layer's objects. The libraries are made of these, and tests link them to reach what a shared library hides.
function(mixtide_objects target)
  mixtide_sources(sources ${ARGN})
  add_library(${target} OBJECT ${sources})
  mixtide_configure(${target})
  mixtide_exports(${target})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  # A game that embeds Mixtide and names no build type still needs a mixer that meets its deadline.
  mixtide_gnu_options(${target} $<$<CONFIG:>:-O2>)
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
  mixtide_exports(${target})
  if(BUILD_SHARED_LIBS AND WIN32)
    # The version does a soname's job.
    set_target_properties(${target} PROPERTIES PREFIX "" RUNTIME_OUTPUT_NAME ${target}-${PROJECT_VERSION_MAJOR})
  elseif(BUILD_SHARED_LIBS AND NOT APPLE)
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
  elseif(NOT BUILD_SHARED_LIBS)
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
