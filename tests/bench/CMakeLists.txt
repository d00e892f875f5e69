scoria_test(bench scoria_bench)

# A sanitized program can preload no library before its own runtime.
if(NOT SCORIA_SANITIZE)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  add_test(NAME "bench: corpus_test" COMMAND Python3::Interpreter -B -m unittest corpus_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(variables SCORIA_BUILD=${PROJECT_BINARY_DIR} SCORIA_SOURCE=${PROJECT_SOURCE_DIR}
                PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
  set_tests_properties("bench: corpus_test" PROPERTIES ENVIRONMENT "${variables}")
endif()
