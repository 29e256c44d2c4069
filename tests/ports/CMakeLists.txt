# Checks of the command as built for another platform. tools/scripts/ports.sh runs them.
if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()

function(port_check name script)
  add_test(NAME Port.${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(Port.${name} PROPERTIES LABELS ports TIMEOUT 900)
endfunction()

if(WIN32)
  port_check(RendersAsNative same_render.py windows)
  port_check(TheZipPlaysOnWasapi windows_zip.py ${PROJECT_BINARY_DIR}/mixtide-${PROJECT_VERSION}-windows-x64.zip)
  set_tests_properties(Port.TheZipPlaysOnWasapi PROPERTIES RUN_SERIAL ON)
else()
  port_check(RendersAsNative same_render.py arm64)
endif()
