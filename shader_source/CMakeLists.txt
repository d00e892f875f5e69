# glslang's package names these targets without looking for them.
find_package(Threads REQUIRED GLOBAL)
find_package(SPIRV-Tools REQUIRED GLOBAL)
find_package(SPIRV-Tools-opt REQUIRED GLOBAL)
find_package(SPIRV-Tools-link REQUIRED GLOBAL)
find_package(glslang REQUIRED GLOBAL)

scoria_library(shader_source scoria_tool_support)
target_link_libraries(scoria_shader_source
  PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools)
# glslang is built without type information, which this check would need at link time.
target_compile_options(scoria_shader_source PRIVATE -fno-sanitize=vptr)
