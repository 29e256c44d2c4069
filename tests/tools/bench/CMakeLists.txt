if(TARGET mixtide_cli)
  mixtide_test(bench_command LAYER io LABEL cli)
  add_dependencies(bench_command_tests mixtide_cli)
  target_compile_definitions(bench_command_tests PRIVATE MIXTIDE_COMMAND="$<TARGET_FILE:mixtide_cli>")
endif()

# Every benchmark once, briefly, for its checks on levels and voice counts. No time is judged.
if(TARGET mixtide_bench)
  add_test(NAME bench_smoke COMMAND mixtide_bench --smoke)
  set_tests_properties(bench_smoke PROPERTIES LABELS bench TIMEOUT 300)
endif()
