# Built only on request: cmake --build BUILD --target mixtide_hrtf
# It prints dsp/spatial/kemar.hpp, which has to be made again when the design changes.
if(TARGET mixtide_io_objects)
  add_executable(mixtide_hrtf EXCLUDE_FROM_ALL main.cpp)
  mixtide_configure(mixtide_hrtf)
  target_link_libraries(mixtide_hrtf PRIVATE mixtide_dsp_objects mixtide_core_objects mixtide_io_objects)
endif()
