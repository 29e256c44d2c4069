# The tests of null and stale arguments take their functions from the headers, so that none can be forgotten.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/io/include/mixtide/c/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(functions "")
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "MIXTIDE_API [^(]+" declarations "${text}")
  list(TRANSFORM declarations REPLACE "MIXTIDE_API (.+)[ \n](mixtide_[a-z0-9_]+)" "FUNCTION(\"\\1\", \\2)\n")
  string(APPEND functions ${declarations})
endforeach()
file(CONFIGURE OUTPUT c_functions.inc CONTENT "${functions}")

mixtide_test(capi LAYER io)
target_include_directories(capi_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
