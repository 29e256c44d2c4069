# The npm package's WebAssembly module.

# Makes a program run under Node, on the real file system. Optimising it again after the link takes long.
function(mixtide_node_program target)
  target_link_options(${target} PRIVATE -O1 -sASSERTIONS=0 -sNODERAWFS -sEXIT_RUNTIME -sSTACK_SIZE=8MB
    -sMAXIMUM_MEMORY=4GB)
endfunction()
if(TARGET mixtide_cli)
  mixtide_node_program(mixtide_cli)
endif()

# A page downloads all of it, so only the kernels are optimised for speed alone, and the rest of the audio thread's
# code for both speed and size.
target_compile_options(mixtide_io_objects PRIVATE -Oz -flto)
target_compile_options(mixtide_core_objects PRIVATE -Oz -flto)
set_source_files_properties(${PROJECT_BINARY_DIR}/core/CMakeFiles/mixtide_core_objects.dir/Unity/unity_render_cxx.cxx
  TARGET_DIRECTORY mixtide_core_objects PROPERTIES COMPILE_OPTIONS "-Os;-fno-lto")
set_source_files_properties(${PROJECT_BINARY_DIR}/dsp/CMakeFiles/mixtide_dsp_objects.dir/Unity/unity_main_cxx.cxx
  TARGET_DIRECTORY mixtide_dsp_objects PROPERTIES COMPILE_OPTIONS -Os)
set_target_properties(mixtide_dsp_objects mixtide_core_objects mixtide_io_objects
  PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# It has none of Emscripten's JavaScript: src/worklet.js and src/worker.js give it what it imports.
mixtide_sources(sources module)
add_executable(mixtide_web ${sources})
mixtide_configure(mixtide_web)
set_target_properties(mixtide_web PROPERTIES OUTPUT_NAME module SUFFIX .wasm)
target_compile_options(mixtide_web PRIVATE -Oz -flto)
target_link_libraries(mixtide_web PRIVATE mixtide_dsp_objects mixtide_core_objects mixtide_io_objects)
target_link_options(mixtide_web PRIVATE -Oz --no-entry -sSTANDALONE_WASM -sIMPORTED_MEMORY -sINITIAL_MEMORY=4MB)
