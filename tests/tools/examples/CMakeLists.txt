if(NOT MIXTIDE_BUILD_EXAMPLES)
  return()
endif()

mixtide_test(examples LAYER dsp)
target_compile_definitions(examples_tests PRIVATE
  MIXTIDE_EXAMPLES_DIR="$<TARGET_FILE_DIR:example_hello>" MIXTIDE_HAS_SDL=$<TARGET_EXISTS:example_sdl_host>)
foreach(example hello tutorial space mix_file custom_effect core_only sdl_host)
  if(TARGET example_${example})
    add_dependencies(examples_tests example_${example})
  endif()
endforeach()
