# The .deb and .tar.gz. They are made from a shared build, whose dependencies dpkg-shlibdeps can read off it.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_VENDOR Mixtide)
set(CPACK_PACKAGE_CONTACT "The Mixtide project")
set(CPACK_PACKAGE_DESCRIPTION "The shared libraries, their C and C++ headers, and the mixtide command.")
set(CPACK_PACKAGE_FILE_NAME mixtide-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# ALSA reaches PulseAudio through a plug-in, which no library names.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libasound2-plugins)
include(CPack)
