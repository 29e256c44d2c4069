# These build Mixtide as its users do. A sanitizer's runtime would have to be in every program that they link.
if(NOT MIXTIDE_INSTALL OR NOT MIXTIDE_BUILD_TOOLS OR NOT MIXTIDE_BUILD_PANEL
    OR MIXTIDE_SANITIZER OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# The same settings give the same objects, which ccache then has already.
set(settings -GNinja)
foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS MIXTIDE_WERROR)
  list(APPEND settings "-D${name}=${${name}}")
endforeach()

foreach(name installed shared embedded scripts)
  add_test(NAME Package.${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${PROJECT_BINARY_DIR} ${settings})
  set_tests_properties(Package.${name} PROPERTIES LABELS package TIMEOUT 1200)
endforeach()
