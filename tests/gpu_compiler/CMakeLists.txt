add_library(scoria_gpu_compiler_checks STATIC checks.cpp)
use_standard_headers(scoria_gpu_compiler_checks)
target_link_libraries(scoria_gpu_compiler_checks PUBLIC scoria_pipeline scoria_pass_check scoria_random_program
                                                        scoria_spirv_examples)

# The driver tests run once more, to leave every device's code for the checks of scoria_gpu_compiler_test.
if(NOT SCORIA_SANITIZE)
  add_test(
    NAME "gpu_compiler:the driver tests fill a cache"
    COMMAND sh -ec [[rm -rf "$0"
                     TEST_DISK_CACHE=$0 "$1" --source-file-exclude='*/cache_test.cpp,*/library_test.cpp']]
            ${PROJECT_BINARY_DIR}/tests/driver_tests_cache $<TARGET_FILE:icd_test>)
  set_tests_properties("gpu_compiler:the driver tests fill a cache" PROPERTIES FIXTURES_SETUP driver_tests_cache)
endif()
