# A game that links the Windows .zip. windows_zip.py builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(game CXX)
find_package(mixtide REQUIRED)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE mixtide::mixtide)
