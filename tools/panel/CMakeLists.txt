if(NOT MIXTIDE_BUILD_PANEL)
  return()
endif()

find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
# Debian's has only a pkg-config module, and vcpkg's only a CMake package.
pkg_check_modules(MIXTIDE_HTTP QUIET IMPORTED_TARGET cpp-httplib)
set(http PkgConfig::MIXTIDE_HTTP)
if(NOT MIXTIDE_HTTP_FOUND)
  find_package(httplib REQUIRED)
  set(http httplib::httplib)
endif()

file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
add_custom_command(OUTPUT assets.cpp DEPENDS ${page} embed.cmake VERBATIM COMMENT "Embedding the panel's page"
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page}" -DOUTPUT=assets.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

mixtide_sources(sources src)
mixtide_library(mixtide_panel panel ${sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
mixtide_optimise(mixtide_panel 1)
target_include_directories(mixtide_panel PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mixtide_panel PUBLIC mixtide
  PRIVATE ${http} fmt::fmt Threads::Threads $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/assets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
