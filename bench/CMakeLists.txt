find_package(CLI11 REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)

scoria_library(bench scoria_client scoria_shader_source nlohmann_json::nlohmann_json)
target_compile_definitions(scoria_bench PRIVATE SCORIA_BENCH_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")

add_executable(bench main.cpp)
target_link_libraries(bench PRIVATE scoria_bench CLI11::CLI11)
target_compile_definitions(bench PRIVATE SCORIA_MANIFEST="${PROJECT_BINARY_DIR}/scoria_icd.json")
