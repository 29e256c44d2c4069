# The browser's C++ is built by `ports.sh`, with suites.cmake. This target only shows it to clang-tidy.
mixtide_sources(sources ${PROJECT_SOURCE_DIR}/io/web/module)
add_library(mixtide_web_lint OBJECT EXCLUDE_FROM_ALL ${sources} write_schema.cpp)
mixtide_configure(mixtide_web_lint)
target_link_libraries(mixtide_web_lint PRIVATE mixtide_dsp_objects mixtide_core_objects mixtide_io_objects)
