# Install rules, the CMake package and the pkg-config files. Every path in them is relative, so the installed
# tree can be moved.
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

set(templates ${CMAKE_CURRENT_LIST_DIR})
set(generated ${PROJECT_BINARY_DIR}/package)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mixtide)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# Installs mixtide::<component>, if it was built, with its headers and a pkg-config module.
function(mixtide_install_library target component module description)
  if(NOT TARGET ${target})
    return()
  endif()
  set(pc_cflags "-I\${includedir}")
  mixtide_dependencies(${target})
  if(component STREQUAL "cocos")
    string(APPEND pc_cflags "/mixtide/cocos")
  else()
    string(STRIP "-L\${libdir} -l${target} ${pc_libs}" pc_libs)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
    get_target_property(folder ${target} SOURCE_DIR)
    install(DIRECTORY ${folder}/include/ TYPE INCLUDE FILES_MATCHING PATTERN *.h PATTERN *.hpp)
  endif()

  install(TARGETS ${target} EXPORT mixtide-${component}-targets)
  install(EXPORT mixtide-${component}-targets NAMESPACE mixtide:: DESTINATION ${package_dir})
  configure_file(${templates}/component.cmake.in ${generated}/mixtide-${component}.cmake @ONLY)
  install(FILES ${generated}/mixtide-${component}.cmake DESTINATION ${package_dir})
  configure_file(${templates}/module.pc.in ${generated}/${module}.pc @ONLY)
  install(FILES ${generated}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

mixtide_install_library(mixtide_core core mixtide-core "The mixer alone, for a host with its own decoder and device")
mixtide_install_library(mixtide mixtide mixtide "${PROJECT_DESCRIPTION}")
mixtide_install_library(mixtide_cocos cocos mixtide-cocos "cocos2d-x's SimpleAudioEngine on Mixtide")
mixtide_install_library(mixtide_panel panel mixtide-panel "Mixtide's mixer panel")

configure_file(${templates}/config.cmake.in ${generated}/mixtide-config.cmake @ONLY)
write_basic_package_version_file(${generated}/mixtide-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/mixtide-config.cmake ${generated}/mixtide-config-version.cmake
  DESTINATION ${package_dir})

if(TARGET mixtide_cli)
  if(BUILD_SHARED_LIBS)
    set_property(TARGET mixtide_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib})
  endif()
  install(TARGETS mixtide_cli)
endif()

set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/mixtide)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${doc_dir} RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${doc_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/tools/examples DESTINATION ${doc_dir} PATTERN CMakeLists.txt EXCLUDE)
