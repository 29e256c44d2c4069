find_path(MIXTIDE_QUEUE_DIR concurrentqueue.h REQUIRED
  PATH_SUFFIXES concurrentqueue concurrentqueue/moodycamel moodycamel)
find_package(fmt REQUIRED)

mixtide_objects(mixtide_core_objects src)
target_include_directories(mixtide_core_objects PUBLIC include)
target_include_directories(mixtide_core_objects SYSTEM PUBLIC ${MIXTIDE_QUEUE_DIR})
target_compile_definitions(mixtide_core_objects PRIVATE MIXTIDE_VERSION="${PROJECT_VERSION}")
target_compile_options(mixtide_core_objects PRIVATE -fno-math-errno)
target_link_libraries(mixtide_core_objects PUBLIC mixtide_dsp_objects fmt::fmt Threads::Threads)

mixtide_library(mixtide_core core $<TARGET_OBJECTS:mixtide_dsp_objects> $<TARGET_OBJECTS:mixtide_core_objects>)
target_link_libraries(mixtide_core PRIVATE hwy::hwy PkgConfig::MIXTIDE_KISSFFT fmt::fmt Threads::Threads)
