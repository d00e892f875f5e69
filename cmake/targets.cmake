# The two kinds of target: one library per source folder, and one test program per folder of tests/.

file(CONFIGURE OUTPUT no_code.cpp CONTENT "")
add_library(scoria_standard_headers OBJECT ${PROJECT_BINARY_DIR}/no_code.cpp)
target_precompile_headers(
  scoria_standard_headers PRIVATE <algorithm> <array> <atomic> <bit> <cmath> <cstring> <deque> <filesystem> <functional>
  <map> <memory> <memory_resource> <mutex> <numeric> <optional> <set> <span> <string> <unordered_map> <variant> <vector>)

# It saves a third of the time that a source takes to compile. A source still includes what it uses: clang-tidy reads it
# without these. A C source must set SKIP_PRECOMPILE_HEADERS.
function(use_standard_headers target)
  target_precompile_headers(${target} REUSE_FROM scoria_standard_headers)
endfunction()

# Makes scoria_NAME from every source under the current folder but main.cpp. Further arguments are its dependencies.
function(scoria_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(scoria_${name} STATIC ${sources})
  use_standard_headers(scoria_${name})
  target_include_directories(scoria_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(scoria_${name} PUBLIC ${ARGN})
endfunction()

# Makes the doctest program NAME_test from every *_test.cpp under the current folder, with one CTest test per case.
function(scoria_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_test ${sources})
  use_standard_headers(${name}_test)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE scoria_test_main ${ARGN})
  doctest_discover_tests(${name}_test TEST_PREFIX "${name}: ")
endfunction()
