if(NOT MIXTIDE_BUILD_EXAMPLES)
  return()
endif()

# Builds <source> as the program example_<its stem>.
function(mixtide_example source)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  mixtide_configure(example_${name})
  set_target_properties(example_${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  mixtide_gnu_options(example_${name} -pedantic)
  target_link_libraries(example_${name} PRIVATE ${ARGN})
endfunction()

mixtide_example(hello.cpp mixtide::mixtide)
mixtide_example(tutorial.cpp mixtide::mixtide)
mixtide_example(mix_file.c mixtide::mixtide)
mixtide_example(custom_effect.cpp mixtide::mixtide)
mixtide_example(core_only.cpp mixtide::core)

find_package(SDL2 QUIET)
if(TARGET SDL2::SDL2)
  mixtide_example(sdl_host.cpp mixtide::mixtide SDL2::SDL2)
endif()
