# mixtide::cocos puts SimpleAudioEngine.h on a game's include path and links Mixtide, without raising the game
# to C++20.
add_library(mixtide_cocos INTERFACE)
add_library(mixtide::cocos ALIAS mixtide_cocos)
set_target_properties(mixtide_cocos PROPERTIES EXPORT_NAME cocos)
target_link_libraries(mixtide_cocos INTERFACE $<LINK_ONLY:mixtide>)
target_include_directories(mixtide_cocos INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/io/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/io/include/mixtide/cocos>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/mixtide/cocos>)
