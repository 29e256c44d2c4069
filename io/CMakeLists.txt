find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(MIXTIDE_IO REQUIRED IMPORTED_TARGET
  sndfile ogg vorbis vorbisfile vorbisenc opusfile libmpg123 soxr libebur128 portaudio-2.0 alsa jack)

mixtide_objects(mixtide_io_objects src)
target_include_directories(mixtide_io_objects PUBLIC include ../core/include)
target_link_libraries(mixtide_io_objects
  PUBLIC PkgConfig::MIXTIDE_IO nlohmann_json::nlohmann_json fmt::fmt Threads::Threads)

mixtide_library(mixtide mixtide $<TARGET_OBJECTS:mixtide_io_objects>)
target_link_libraries(mixtide PUBLIC mixtide_core PRIVATE PkgConfig::MIXTIDE_IO fmt::fmt Threads::Threads)
