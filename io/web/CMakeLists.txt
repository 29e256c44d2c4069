# The npm package's WebAssembly module.

# Makes a program run under Node, on the real file system. Optimising it again after the link takes long.
function(mixtide_node_program target)
  target_link_options(${target} PRIVATE -O1 -sASSERTIONS=0 -sNODERAWFS -sEXIT_RUNTIME -sSTACK_SIZE=8MB
    -sMAXIMUM_MEMORY=4GB)
endfunction()
if(TARGET mixtide_cli)
  mixtide_node_program(mixtide_cli)
endif()

# A page downloads all of it, so the signal processing is optimised for both speed and size, and the rest for size.
target_compile_options(mixtide_dsp_objects PRIVATE -Os -flto)
target_compile_options(mixtide_core_objects PRIVATE -Oz -flto)
target_compile_options(mixtide_io_objects PRIVATE -Oz -flto)
set_target_properties(mixtide_dsp_objects mixtide_core_objects mixtide_io_objects
  PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# It has none of Emscripten's JavaScript: src/worklet.js and src/worker.js give it what it imports.
mixtide_sources(sources module)
add_executable(mixtide_web ${sources})
mixtide_configure(mixtide_web)
set_target_properties(mixtide_web PROPERTIES OUTPUT_NAME module SUFFIX .wasm)
target_compile_options(mixtide_web PRIVATE -Oz -flto)
target_link_libraries(mixtide_web PRIVATE mixtide_dsp_objects mixtide_core_objects mixtide_io_objects)
target_link_options(mixtide_web PRIVATE -Oz --no-entry -sSTANDALONE_WASM -sIMPORTED_MEMORY -sINITIAL_MEMORY=4MB
  -sMALLOC=emmalloc)
# For gzip's sake the link inlines no further, and puts functions of like name side by side. So the names stay until
# that is done.
set(passes --one-caller-inline-max-function-size=19 --traps-never-happen -Oz --reorder-functions-by-name)
list(JOIN passes , passes)
target_link_options(mixtide_web PRIVATE -Wl,-mllvm=-inline-threshold=-20000 --profiling-funcs
  -sBINARYEN_EXTRA_PASSES=${passes})
add_custom_command(TARGET mixtide_web POST_BUILD COMMAND ${CMAKE_STRIP} $<TARGET_FILE:mixtide_web>)
