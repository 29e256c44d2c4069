if(NOT MIXTIDE_BUILD_TOOLS)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)

mixtide_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(mixtide_cli ${sources})
mixtide_configure(mixtide_cli)
set_target_properties(mixtide_cli PROPERTIES OUTPUT_NAME mixtide)
target_include_directories(mixtide_cli PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mixtide_cli PRIVATE mixtide::mixtide CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
# Reading the command line takes no time, while optimising CLI11 takes most of this target's build.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
