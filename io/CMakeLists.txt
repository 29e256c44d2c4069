find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(MIXTIDE_IO REQUIRED IMPORTED_TARGET
  sndfile ogg vorbis vorbisenc opus flac libmpg123 soxr libebur128 portaudio-2.0 alsa)
pkg_check_modules(MIXTIDE_LIBJACK QUIET IMPORTED_TARGET jack)
option(MIXTIDE_WITH_JACK "Play on JACK servers" ${MIXTIDE_LIBJACK_FOUND})

mixtide_objects(mixtide_io_objects src)
mixtide_unit(files src/files src/device src/platform)
mixtide_optimise(mixtide_io_objects 2)
target_include_directories(mixtide_io_objects PUBLIC include ../core/include)
target_link_libraries(mixtide_io_objects
  PUBLIC PkgConfig::MIXTIDE_IO nlohmann_json::nlohmann_json fmt::fmt Threads::Threads)

mixtide_library(mixtide mixtide $<TARGET_OBJECTS:mixtide_io_objects>)
target_link_libraries(mixtide PUBLIC mixtide_core PRIVATE PkgConfig::MIXTIDE_IO fmt::fmt Threads::Threads)

if(MIXTIDE_WITH_JACK)
  pkg_check_modules(MIXTIDE_LIBJACK REQUIRED IMPORTED_TARGET jack)
  target_compile_definitions(mixtide_io_objects PRIVATE MIXTIDE_WITH_JACK)
  target_link_libraries(mixtide_io_objects PUBLIC PkgConfig::MIXTIDE_LIBJACK)
  target_link_libraries(mixtide PRIVATE PkgConfig::MIXTIDE_LIBJACK)
else()
  set_source_files_properties(src/device/backends/jack.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
