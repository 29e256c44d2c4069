file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.cpp)
mixtide_test(core LAYER core SOURCES ${core_sources})
