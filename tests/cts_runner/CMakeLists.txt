add_executable(fake_deqp fake_deqp.cpp)
set_target_properties(fake_deqp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

scoria_test(cts_runner pugixml::pugixml)
target_sources(cts_runner_test PRIVATE workspace.cpp)
target_include_directories(cts_runner_test PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(
  cts_runner_test PRIVATE RUNNER="$<TARGET_FILE:cts_runner>" FAKE_DEQP="$<TARGET_FILE:fake_deqp>"
                          STORED_RUNS="${CMAKE_CURRENT_SOURCE_DIR}/stored_runs")
add_dependencies(cts_runner_test cts_runner fake_deqp)
