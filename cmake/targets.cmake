# The two kinds of target: one library per source folder, and one test program per folder of tests/.

# Makes scoria_NAME from every source under the current folder but main.cpp. Further arguments are its dependencies.
function(scoria_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(scoria_${name} STATIC ${sources})
  target_include_directories(scoria_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(scoria_${name} PUBLIC ${ARGN})
endfunction()

# Makes the doctest program NAME_test from every *_test.cpp under the current folder, with one CTest test per case.
function(scoria_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE scoria_test_main ${ARGN})
  doctest_discover_tests(${name}_test TEST_PREFIX "${name}: ")
endfunction()
