# These run the programs as their users do, so they are scripts.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(variables SCORIA_BUILD=${PROJECT_BINARY_DIR} SCORIA_SOURCE=${PROJECT_SOURCE_DIR} CMAKE=${CMAKE_COMMAND})
file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
if(TARGET tarball)
  add_custom_target(tested_tarball ALL)
  add_dependencies(tested_tarball tarball)
else()
  list(FILTER scripts EXCLUDE REGEX "tarball_test\\.py$")
endif()
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME "cli: ${name}" COMMAND Python3::Interpreter -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties("cli: ${name}" PROPERTIES ENVIRONMENT "${variables}")
endforeach()
