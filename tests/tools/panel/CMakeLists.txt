if(NOT TARGET mixtide_panel)
  return()
endif()

pkg_check_modules(MIXTIDE_HTTP REQUIRED IMPORTED_TARGET cpp-httplib)
mixtide_test(panel LAYER io LIBRARIES mixtide::panel PkgConfig::MIXTIDE_HTTP)

if(TARGET mixtide_cli)
  set(tooling ${PROJECT_SOURCE_DIR}/tools/panel)
  # npm writes its copy of the lock file last, so an install that was cut short is made again.
  add_test(NAME browser.install WORKING_DIRECTORY ${tooling}
    COMMAND sh -c "test node_modules/.package-lock.json -nt package-lock.json || npm ci --no-audit --no-fund")
  set_tests_properties(browser.install PROPERTIES LABELS browser TIMEOUT 300 FIXTURES_SETUP node_modules)
  file(GLOB sittings CONFIGURE_DEPENDS *_test.mjs)
  foreach(script ${sittings})
    string(REGEX REPLACE ".*/(.*)_test.mjs" "browser.\\1" name ${script})
    add_test(NAME ${name} COMMAND node ${script})
    set_tests_properties(${name} PROPERTIES LABELS browser TIMEOUT 600 FIXTURES_REQUIRED node_modules
      ENVIRONMENT MIXTIDE_COMMAND=$<TARGET_FILE:mixtide_cli>)
  endforeach()
endif()

add_executable(panel_busy_game EXCLUDE_FROM_ALL bench/busy_game.cpp)
mixtide_configure(panel_busy_game)
target_link_libraries(panel_busy_game PRIVATE mixtide::panel fmt::fmt)
