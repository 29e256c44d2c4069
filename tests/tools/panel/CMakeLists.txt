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
  add_test(NAME browser.panel COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.mjs)
  set_tests_properties(browser.install PROPERTIES LABELS browser TIMEOUT 300 FIXTURES_SETUP node_modules)
  set_tests_properties(browser.panel PROPERTIES LABELS browser TIMEOUT 300 FIXTURES_REQUIRED node_modules
    ENVIRONMENT MIXTIDE_COMMAND=$<TARGET_FILE:mixtide_cli>)
endif()
