file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/kernels/* ${PROJECT_SOURCE_DIR}/bench/scenes/shaders/*)
set(cache ${CMAKE_CURRENT_BINARY_DIR}/bench.cache)
add_custom_command(
  OUTPUT ${cache}
  COMMAND scoria compile --device amd ${shaders} --output ${cache} > ${cache}.log
  DEPENDS scoria ${shaders})

scoria_test(amd_compiler scoria_pipeline scoria_llvm_mc scoria_pass_check scoria_random_program scoria_spirv_examples)
target_sources(amd_compiler_test PRIVATE ${cache})
target_compile_definitions(amd_compiler_test PRIVATE BENCH_CACHE="${cache}")

# The driver tests run once more, to leave their code for the same check. The sanitizers would add only time.
if(NOT SCORIA_SANITIZE)
  add_test(
    NAME "amd_compiler:LLVM agrees on the code of the driver tests"
    COMMAND sh -ec [[rm -rf "$0"
                     TEST_DISK_CACHE=$0 "$1" --source-file-exclude='*/cache_test.cpp,*/library_test.cpp'
                     AMD_CACHE=$0 "$2" --test-case='LLVM agrees on the code in a pipeline cache']]
            ${CMAKE_CURRENT_BINARY_DIR}/driver_tests_cache $<TARGET_FILE:icd_test> $<TARGET_FILE:amd_compiler_test>)
endif()
