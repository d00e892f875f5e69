find_package(CLI11 REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(PNG REQUIRED GLOBAL)

scoria_library(bench scoria_client scoria_shader_source scoria_spirv_to_ir nlohmann_json::nlohmann_json PNG::PNG)
target_compile_definitions(scoria_bench PRIVATE SCORIA_BENCH_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels"
                                                SCORIA_BENCH_SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/scenes/shaders")

add_executable(bench main.cpp)
target_link_libraries(bench PRIVATE scoria_bench CLI11::CLI11)
target_compile_definitions(bench PRIVATE SCORIA_MANIFEST="${PROJECT_BINARY_DIR}/scoria_icd.json"
                                         INTEL_KERNEL_MOCK="$<TARGET_FILE:scoria_i915_mock>")
add_dependencies(bench scoria_i915_mock)
