if(WIN32)
  # The rest play on ALSA and JACK. tests/ports plays on WASAPI.
  mixtide_test(device LAYER io SOURCES heard_test.cpp mock_test.cpp parts_test.cpp surround_test.cpp)
  return()
endif()
mixtide_test(device LAYER io SERIAL)

# Programs that the tests run. They are the surroundings, not the product, so no sanitizer looks into them.
foreach(program jack_speakers jack_switcher)
  add_executable(${program} programs/${program}.cpp)
  mixtide_configure(${program})
  target_compile_options(${program} PRIVATE -fno-sanitize=all)
  target_link_options(${program} PRIVATE -fno-sanitize=all)
  add_dependencies(device_tests ${program})
  string(TOUPPER ${program} macro)
  target_compile_definitions(device_tests PRIVATE MIXTIDE_${macro}="$<TARGET_FILE:${program}>")
endforeach()
target_link_libraries(jack_speakers PRIVATE jack)
target_link_libraries(jack_switcher PRIVATE jackserver)
