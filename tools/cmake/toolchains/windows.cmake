# Windows x64 with Debian's mingw-w64. MIXTIDE_SYSROOT is where tools/scripts/ports.sh has built the dependencies.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
# libFLAC's headers must be told that it is static.
set(CMAKE_CXX_FLAGS_INIT -DFLAC__NO_DLL)

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MIXTIDE_SYSROOT)
set(CMAKE_FIND_ROOT_PATH ${MIXTIDE_SYSROOT} /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${MIXTIDE_SYSROOT}/lib/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "")
set(PKG_CONFIG_ARGN --static)
