# The libraries that the WebAssembly build needs, from the sources in SOURCES. Their own build files would spend
# minutes on questions about the platform, whose answers are known.
cmake_minimum_required(VERSION 3.25)
project(mixtide_web_dependencies LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
set(made ${PROJECT_BINARY_DIR}/include)
include_directories(${made})
add_compile_options(-w -Oz -flto)

# library(<name> IN <folder> FILES <sources> [INCLUDE <folders>] [DEFINE <macros>] [HEADERS <files and folders>])
# Installs it with a pkg-config module of that name.
function(library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" IN "FILES;INCLUDE;DEFINE;HEADERS")
  foreach(paths FILES INCLUDE HEADERS)
    list(TRANSFORM arg_${paths} PREPEND ${SOURCES}/${arg_IN}/)
  endforeach()
  add_library(${name} STATIC ${arg_FILES})
  target_include_directories(${name} PRIVATE ${arg_INCLUDE})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINE})
  install(TARGETS ${name} EXPORT ${name})
  foreach(header ${arg_HEADERS})
    if(IS_DIRECTORY ${header})
      install(DIRECTORY ${header} TYPE INCLUDE)
    else()
      install(FILES ${header} TYPE INCLUDE)
    endif()
  endforeach()
  target_include_directories(${name} INTERFACE $<INSTALL_INTERFACE:include>)
  file(WRITE ${PROJECT_BINARY_DIR}/${name}.pc "Name: ${name}\nDescription: ${name}\nVersion: 0\n"
    "Cflags: -I\${pcfiledir}/../../include\nLibs: -L\${pcfiledir}/.. -l${name}\n")
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

# Lets find_package(<package>) find a library, as <package>::<name>.
function(package package name)
  install(EXPORT ${name} NAMESPACE ${package}:: FILE ${package}Config.cmake DESTINATION lib/cmake/${package})
endfunction()

library(hwy IN highway FILES hwy/aligned_allocator.cc hwy/per_target.cc hwy/print.cc hwy/targets.cc INCLUDE . HEADERS hwy)
package(hwy hwy)

# Nothing is formatted by locale or in 128 bits, so the code for those can stay out of the module.
library(fmt IN fmtlib FILES src/format.cc INCLUDE include HEADERS include/fmt)
target_compile_definitions(fmt PUBLIC "FMT_STATIC_THOUSANDS_SEPARATOR=','" FMT_USE_LONG_DOUBLE=0 FMT_USE_FLOAT128=0
  FMT_USE_INT128=0)
package(fmt fmt)

library(gtest IN googletest
  FILES googletest/src/gtest-all.cc googlemock/src/gmock-all.cc googlemock/src/gmock_main.cc
  INCLUDE googletest googletest/include googlemock googlemock/include
  HEADERS googletest/include/gtest googlemock/include/gmock)
target_compile_options(gtest PRIVATE -O0 -fno-lto)

library(kissfft-float IN kissfft FILES kiss_fft.c kiss_fftr.c HEADERS kiss_fft.h kiss_fftr.h)
library(libebur128 IN libebur128/ebur128 FILES ebur128.c INCLUDE queue HEADERS ebur128.h)

# Its os_types.h knows Emscripten's types only through this header.
foreach(bits 16 32 64)
  set(SIZE${bits} int${bits}_t)
  set(USIZE${bits} uint${bits}_t)
endforeach()
foreach(header INTTYPES STDINT SYS_TYPES)
  set(INCLUDE_${header}_H 1)
endforeach()
configure_file(${SOURCES}/libogg/include/ogg/config_types.h.in ${made}/ogg/config_types.h)
library(ogg IN libogg FILES src/bitwise.c INCLUDE include HEADERS include/ogg)
# A copy, so that it finds our crctable.h and not the one beside it.
configure_file(${SOURCES}/libogg/src/framing.c framing.c COPYONLY)
target_sources(ogg PRIVATE ${PROJECT_BINARY_DIR}/framing.c)
target_include_directories(ogg PRIVATE .)

set(files analysis bitrate block codebook envelope floor0 floor1 info lpc lsp mdct psy registry sharedbook
  smallft synthesis)
list(TRANSFORM files APPEND .c)
library(vorbis IN libvorbis/lib FILES ${files} INCLUDE ../include ../../libogg/include HEADERS ../include/vorbis)
target_sources(vorbis PRIVATE vorbis_window.c)
# Tables of functions are all that reach its encoder, so copies without those entries let the linker drop it.
target_include_directories(vorbis PRIVATE ${SOURCES}/libvorbis/lib)
foreach(file mapping0.c res0.c)
  file(READ ${SOURCES}/libvorbis/lib/${file} code)
  string(REGEX REPLACE "&(mapping0|res[12])_(forward|class|pack)," "NULL," code "${code}")
  file(WRITE ${PROJECT_BINARY_DIR}/${file} "${code}")
  target_sources(vorbis PRIVATE ${PROJECT_BINARY_DIR}/${file})
endforeach()

# Only layer III frames that are fed to it, to floats at their own rate.
set(API_VERSION 47)
set(BUILD_NO_LARGENAME 1)
set(INCLUDE_STDLIB_H "#include <stdlib.h>")
set(INCLUDE_SYS_TYPE_H "#include <sys/types.h>")
configure_file(${SOURCES}/mpg123/src/libmpg123/mpg123.h.in ${made}/mpg123.h)
# Its one sscanf is for the info frame, which it is told to ignore.
file(WRITE ${PROJECT_BINARY_DIR}/mpg123/config.h "#include <stdio.h>\n#define sscanf(...) 0\n")
set(files dct64 feature format frame id3 index layer3 libmpg123 optimize parse readers synth_real tabinit
  ../compat/compat ../compat/compat_str)
list(TRANSFORM files APPEND .c)
set(has DIRENT_H INTTYPES_H LIMITS_H STDINT_H STDIO_H STDLIB_H STRERROR STRING_H STRINGS_H SYS_STAT_H SYS_TYPES_H UNISTD_H)
list(TRANSFORM has PREPEND HAVE_)
set(without 8BIT 16BIT 32BIT DOWNSAMPLE EQUALIZER ERETURN ERRORMSG ICY ID3V2 LAYER1 LAYER2 MOREINFO NTOM STRING WARNING)
list(TRANSFORM without PREPEND NO_)
library(libmpg123 IN mpg123/src/libmpg123 FILES ${files} INCLUDE . .. ../compat HEADERS fmt123.h
  DEFINE ${has} ${without} OPT_GENERIC RUNTIME_TABLES REAL_IS_FLOAT IEEE_FLOAT FRAME_INDEX INDEX_SIZE=0 lfs_alias_t=off_t
    SIZEOF_OFF_T=8 SIZEOF_LONG=4)
target_include_directories(libmpg123 PRIVATE ${PROJECT_BINARY_DIR}/mpg123)

# Header-only libraries, which are the system's own. Its whole include folder would hide Emscripten's.
foreach(entry "nlohmann_json;nlohmann" "CLI11;CLI")
  list(POP_FRONT entry name folder)
  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE $<INSTALL_INTERFACE:include>)
  install(TARGETS ${name} EXPORT ${name})
  install(DIRECTORY /usr/include/${folder} TYPE INCLUDE)
  package(${name} ${name})
endforeach()
install(DIRECTORY ${made}/ TYPE INCLUDE)
