if(WIN32)
  # RapidCheck is not built for Windows.
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX model_test)
  mixtide_test(engine LAYER io SOURCES ${sources})
else()
  mixtide_test(engine LAYER io LIBRARIES rapidcheck)
endif()
