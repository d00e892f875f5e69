file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/kernels/* ${PROJECT_SOURCE_DIR}/bench/scenes/shaders/*)
set(cache ${CMAKE_CURRENT_BINARY_DIR}/bench.cache)
add_custom_command(
  OUTPUT ${cache}
  COMMAND scoria compile --device amd ${shaders} --output ${cache} > ${cache}.log
  DEPENDS scoria ${shaders})

scoria_test(amd_compiler scoria_pipeline scoria_llvm_mc scoria_pass_check scoria_random_program scoria_spirv_examples)
target_sources(amd_compiler_test PRIVATE ${cache})
target_compile_definitions(amd_compiler_test PRIVATE BENCH_CACHE="${cache}")
