# Works out what an installed library needs from what its target links, so that no list is kept twice.

# Sets, for the library `target`:
#   find_commands  CMake code that makes the third-party targets in its link interface
#   pc_requires    pkg-config modules that a program needs beside it
#   pc_libs        other linker flags
# A shared library carries its third-party dependencies itself, so it has only Mixtide's own.
function(mixtide_dependencies target)
  set(find_commands "")
  set(pc_requires "")
  set(pc_libs "")
  # Packages whose pkg-config module has another name.
  set(module_of_hwy libhwy)
  set(module_of_httplib cpp-httplib)

  get_target_property(links ${target} INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM links REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  foreach(link IN LISTS links)
    if(link MATCHES "^mixtide(::mixtide)?$")
      list(APPEND pc_requires mixtide)
    elseif(link MATCHES "^mixtide(::|_)([a-z]+)$")
      list(APPEND pc_requires mixtide-${CMAKE_MATCH_2})
    elseif(link STREQUAL "Threads::Threads")
      string(APPEND find_commands "find_dependency(Threads)\n")
      list(APPEND pc_libs -pthread)
    elseif(link MATCHES "^PkgConfig::(.+)$")
      set(prefix ${CMAKE_MATCH_1})
      set(modules ${${prefix}_MODULE_NAME})
      if(DEFINED ${prefix}_MODULES)
        set(modules ${${prefix}_MODULES})
      endif()
      list(APPEND pc_requires ${modules})
      list(JOIN modules " " modules)
      string(APPEND find_commands "_mixtide_find_modules(${prefix} ${modules})\n")
    elseif(link MATCHES "^([A-Za-z0-9_]+)::")
      set(package ${CMAKE_MATCH_1})
      string(APPEND find_commands "find_dependency(${package})\n")
      if(DEFINED module_of_${package})
        set(package ${module_of_${package}})
      endif()
      list(APPEND pc_requires ${package})
    elseif(link MATCHES "^\\$<\\$<LINK_LANGUAGE:C>:(.+)>$")
      list(APPEND pc_libs -l${CMAKE_MATCH_1})
    elseif(link MATCHES "^[a-z0-9_]+$")
      list(APPEND pc_libs -l${link})
    endif()
  endforeach()

  list(JOIN pc_requires " " pc_requires)
  list(JOIN pc_libs " " pc_libs)
  return(PROPAGATE find_commands pc_requires pc_libs)
endfunction()
