cmake_minimum_required(VERSION 3.25)
project(Scoria VERSION 0.1.0 LANGUAGES C CXX)

option(SCORIA_WERROR "Treat compiler warnings as errors" OFF)
set(SCORIA_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
include(CTest)
include(cmake/compiler.cmake)
include(cmake/targets.cmake)

add_subdirectory(support)
add_subdirectory(shader_source)
add_subdirectory(client)
add_subdirectory(ir)
add_subdirectory(codegen)
add_subdirectory(bench)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
