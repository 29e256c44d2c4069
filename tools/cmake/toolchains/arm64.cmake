# Linux ARM64 with Debian's cross compiler. MIXTIDE_SYSROOT is where tools/scripts/ports.sh has unpacked the
# dependencies.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# The oldest 64-bit core, so that no later instruction goes unnoticed.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a53 -L ${MIXTIDE_SYSROOT})
# GCC notes every place where its calling convention differs from that of version 10.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MIXTIDE_SYSROOT)
set(CMAKE_SYSROOT ${MIXTIDE_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${MIXTIDE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${MIXTIDE_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig:${MIXTIDE_SYSROOT}/usr/share/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "")
