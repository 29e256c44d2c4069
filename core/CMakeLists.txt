find_package(fmt REQUIRED)

mixtide_objects(mixtide_core_objects src)
mixtide_unit(render src/render)
# These inline all that they can see, which must not include the slow paths.
set_source_files_properties(src/control/voices/play.cpp src/control/voices/voice.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(mixtide_core_objects PUBLIC include)
target_compile_definitions(mixtide_core_objects PRIVATE MIXTIDE_VERSION="${PROJECT_VERSION}")
mixtide_gnu_options(mixtide_core_objects -fno-math-errno)
target_link_libraries(mixtide_core_objects PUBLIC mixtide_dsp_objects fmt::fmt Threads::Threads)

mixtide_library(mixtide_core core $<TARGET_OBJECTS:mixtide_dsp_objects> $<TARGET_OBJECTS:mixtide_core_objects>)
target_link_libraries(mixtide_core PRIVATE hwy::hwy PkgConfig::MIXTIDE_KISSFFT fmt::fmt Threads::Threads)
