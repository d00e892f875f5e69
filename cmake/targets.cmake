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
# It leaves out the subfolders that were added before it.
function(scoria_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
  get_directory_property(subfolders SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    file(GLOB_RECURSE theirs ${subfolder}/*_test.cpp)
    list(REMOVE_ITEM sources ${theirs})
  endforeach()
  add_executable(${name}_test ${sources})
  use_standard_headers(${name}_test)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE scoria_test_main ${ARGN})
  doctest_discover_tests(${name}_test TEST_PREFIX "${name}: ")
endfunction()

# Makes DEVICE_compiler_test, with BENCH_CACHE as a cache of the benchmark's shaders. Its case "JUDGE agrees on the code
# in a pipeline cache" runs once more on what the driver tests compile. Further arguments are its dependencies.
function(scoria_gpu_compiler_test device judge)
  file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/kernels/* ${PROJECT_SOURCE_DIR}/bench/scenes/shaders/*)
  set(cache ${CMAKE_CURRENT_BINARY_DIR}/bench.cache)
  add_custom_command(
    OUTPUT ${cache}
    COMMAND scoria compile --device ${device} ${shaders} --output ${cache} > ${cache}.log
    DEPENDS scoria ${shaders})

  set(test ${device}_compiler_test)
  scoria_test(${device}_compiler scoria_gpu_compiler_checks ${ARGN})
  target_compile_definitions(${test} PRIVATE BENCH_CACHE="${cache}")
  add_custom_target(${device}_bench_cache ALL DEPENDS ${cache})

  # The sanitizers would add only time.
  if(NOT SCORIA_SANITIZE)
    string(TOUPPER ${device}_CACHE variable)
    add_test(NAME "${device}_compiler:${judge} agrees on the code of the driver tests"
             COMMAND $<TARGET_FILE:${test}> "--test-case=${judge} agrees on the code in a pipeline cache")
    set_tests_properties(
      "${device}_compiler:${judge} agrees on the code of the driver tests"
      PROPERTIES FIXTURES_REQUIRED driver_tests_cache ENVIRONMENT ${variable}=${PROJECT_BINARY_DIR}/tests/driver_tests_cache)
  endif()
endfunction()
