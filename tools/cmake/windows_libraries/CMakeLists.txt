# The dependencies whose own build files do not serve for mingw, or build far more than Mixtide needs.
# SOURCES is the folder of Debian's unpacked sources.
cmake_minimum_required(VERSION 3.25)
project(windows_libraries C CXX)

function(install_module module libs cflags)
  file(WRITE ${PROJECT_BINARY_DIR}/${module}.pc "Name: ${module}\nDescription: ${module}\nVersion: 0\n"
    "Libs: -L${CMAKE_INSTALL_PREFIX}/lib ${libs}\nCflags: -I${CMAKE_INSTALL_PREFIX}/include ${cflags}\n")
  install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION lib/pkgconfig)
endfunction()

file(GLOB sources ${SOURCES}/lame/libmp3lame/*.c)
add_library(mp3lame STATIC ${sources})
target_include_directories(mp3lame PRIVATE ${SOURCES}/lame/include)
target_compile_definitions(mp3lame PRIVATE STDC_HEADERS HAVE_STDINT_H USE_FAST_LOG ieee754_float32_t=float)
install(FILES ${SOURCES}/lame/include/lame.h DESTINATION include/lame)

# PortAudio 19.6 takes the system's WASAPI headers only under MSVC, and by names in mixed case.
set(pa ${SOURCES}/portaudio19)
file(READ ${pa}/src/hostapi/wasapi/pa_win_wasapi.c text)
string(REPLACE "#if defined(_MSC_VER) && (_MSC_VER >= 1400)" "#if 1" text "${text}")
string(REPLACE <Avrt.h> <avrt.h> text "${text}")
string(REPLACE <Audioclient.h> <audioclient.h> text "${text}")
string(REPLACE <functiondiscoverykeys.h> <functiondiscoverykeys_devpkey.h> text "${text}")
file(WRITE ${PROJECT_BINARY_DIR}/pa_win_wasapi.c "${text}")
file(GLOB sources ${pa}/src/common/*.c ${pa}/src/os/win/pa_win_*.c)
list(FILTER sources EXCLUDE REGEX wdmks)
add_library(portaudio STATIC ${sources} ${PROJECT_BINARY_DIR}/pa_win_wasapi.c)
target_include_directories(portaudio PRIVATE ${pa}/include ${pa}/src/common ${pa}/src/os/win)
target_compile_definitions(portaudio PRIVATE PA_USE_WASAPI=1)
install(FILES ${pa}/include/portaudio.h ${pa}/include/pa_win_wasapi.h TYPE INCLUDE)
install_module(portaudio-2.0 "-lportaudio -lole32 -lwinmm -luuid" "")

set(opus ${SOURCES}/opus)
file(GLOB sources ${opus}/src/*.c ${opus}/celt/*.c ${opus}/silk/*.c ${opus}/silk/float/*.c)
list(FILTER sources EXCLUDE REGEX "_(demo|compare)\\.c$")
add_library(opus STATIC ${sources})
target_include_directories(opus PRIVATE ${opus}/include ${opus}/celt ${opus}/silk ${opus}/silk/float)
target_compile_definitions(opus PRIVATE OPUS_BUILD VAR_ARRAYS HAVE_LRINT HAVE_LRINTF ENABLE_HARDENING)
install(DIRECTORY ${opus}/include/ DESTINATION include/opus)
install_module(opus -lopus -I${CMAKE_INSTALL_PREFIX}/include/opus)

add_library(kissfft-float STATIC ${SOURCES}/kissfft/kiss_fft.c ${SOURCES}/kissfft/kiss_fftr.c)
install(FILES ${SOURCES}/kissfft/kiss_fft.h ${SOURCES}/kissfft/kiss_fftr.h TYPE INCLUDE)
install_module(kissfft-float -lkissfft-float "")

add_library(ebur128 STATIC ${SOURCES}/libebur128/ebur128/ebur128.c)
target_include_directories(ebur128 PRIVATE ${SOURCES}/libebur128/ebur128/queue)
install(FILES ${SOURCES}/libebur128/ebur128/ebur128.h TYPE INCLUDE)
install_module(libebur128 -lebur128 "")

install(FILES ${SOURCES}/cpp-httplib/httplib.h TYPE INCLUDE)
install_module(cpp-httplib -lws2_32 "")

install(TARGETS mp3lame portaudio opus kissfft-float ebur128)
