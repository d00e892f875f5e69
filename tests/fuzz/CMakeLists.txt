# Every build has the targets as functions, their seeds, and a test of both. The two entry files are here so that the
# compiler and clang-tidy check them.
file(GLOB targets CONFIGURE_DEPENDS targets/*.cpp)
add_library(scoria_fuzz STATIC seeds.cpp entry.cpp mutators.cpp mutator_entry.cpp ${targets})
use_standard_headers(scoria_fuzz)
target_compile_definitions(scoria_fuzz PRIVATE FUZZ_TARGET=ir_text FUZZ_MUTATOR=mutate_ir_text
                                               TESTS="${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(scoria_fuzz PUBLIC scoria_pipeline scoria_random_program scoria_spirv_examples)

add_executable(fuzz_seeds write_seeds.cpp)
use_standard_headers(fuzz_seeds)
set_target_properties(fuzz_seeds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(fuzz_seeds PRIVATE scoria_fuzz)
scoria_test(fuzz scoria_fuzz)

if(NOT SCORIA_SANITIZE MATCHES fuzzer)
  return()
endif()

# Makes the libFuzzer program fuzz_NAME. Further arguments are pairs: a library, and a pattern for those of its sources
# that the program needs. Whole libraries would take several times as long to build.
function(scoria_fuzzer name)
  add_executable(fuzz_${name} entry.cpp targets/${name}.cpp)
  use_standard_headers(fuzz_${name})
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=${name})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE scoria_support)
  while(ARGN)
    list(POP_FRONT ARGN library pattern)
    set(objects "$<FILTER:$<TARGET_OBJECTS:scoria_${library}>,INCLUDE,\\.dir/[./]*(${pattern})>")
    target_link_options(fuzz_${name} PRIVATE ${objects})
    set_property(TARGET fuzz_${name} APPEND PROPERTY LINK_DEPENDS ${objects})
  endwhile()
endfunction()

set(ir_core "[a-z_]+\\.cpp|rules/|text/|validate/")
scoria_fuzzer(amd_decoder backend_amd isa/)
scoria_fuzzer(cache_container pipeline "build_id|cache/(compare|container|entry|key_fields|record|spirv/stripped)")
scoria_fuzzer(intel_decoder backend_intel isa/)
scoria_fuzzer(ir_text ir ${ir_core})
scoria_fuzzer(spirv_module ir ${ir_core} spirv_to_ir . pipeline cache/spirv/)

foreach(name ir_text spirv_module)
  target_sources(fuzz_${name} PRIVATE mutators.cpp mutator_entry.cpp)
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_MUTATOR=mutate_${name})
endforeach()
