# Builds everything under MIXTIDE_SANITIZER, a list as for -fsanitize. The presets asan, tsan and rtsan set it.
add_compile_options(-fsanitize=${MIXTIDE_SANITIZER} -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_link_options(-fsanitize=${MIXTIDE_SANITIZER})
add_compile_definitions(_GLIBCXX_ASSERTIONS)
if(MIXTIDE_SANITIZER MATCHES realtime)
  add_compile_definitions(MIXTIDE_REALTIME_SANITIZER)
endif()
