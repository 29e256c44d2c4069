# Built only on request: cmake --build BUILD --target mixtide_hrtf
pkg_check_modules(MIXTIDE_MYSOFA QUIET IMPORTED_TARGET libmysofa)
if(MIXTIDE_MYSOFA_FOUND)
  add_executable(mixtide_hrtf EXCLUDE_FROM_ALL main.cpp)
  mixtide_configure(mixtide_hrtf)
  target_link_libraries(mixtide_hrtf PRIVATE mixtide_dsp_objects PkgConfig::MIXTIDE_MYSOFA)
endif()
