scoria_library(pipeline scoria_backend_amd scoria_backend_cpu scoria_backend_intel scoria_fixed_function scoria_spirv_to_ir)

# The build id follows every source that can change a shader's code.
set(patterns "")
foreach(folder support ir spirv_to_ir codegen backend_* fixed_function pipeline)
  foreach(extension cpp h def)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.${extension})
  endforeach()
endforeach()
file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
set(source_list ${CMAKE_CURRENT_BINARY_DIR}/compiler_sources.txt)
list(JOIN compiler_sources "\n" lines)
file(GENERATE OUTPUT ${source_list} CONTENT "${lines}\n")
list(TRANSFORM compiler_sources PREPEND ${PROJECT_SOURCE_DIR}/)

set(build_id ${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp)
set(script ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake)
add_custom_command(
  OUTPUT ${build_id}
  COMMAND ${CMAKE_COMMAND} -DLIST=${source_list} -DOUTPUT=${build_id} -P ${script}
  DEPENDS ${compiler_sources} ${source_list} ${script}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
target_sources(scoria_pipeline PRIVATE ${build_id})

# Which operands are ids, for the cache's hash of a module without its debug information.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_file(SPIRV_GRAMMAR spirv/unified1/spirv.core.grammar.json REQUIRED)
set(operand_kinds ${CMAKE_CURRENT_BINARY_DIR}/operand_kinds.inc)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/cache/spirv/operand_kinds.py)
add_custom_command(
  OUTPUT ${operand_kinds}
  COMMAND Python3::Interpreter -B ${generator} ${SPIRV_GRAMMAR} ${operand_kinds}
  DEPENDS ${generator} ${SPIRV_GRAMMAR}
  VERBATIM)
target_sources(scoria_pipeline PRIVATE ${operand_kinds})
set_source_files_properties(cache/spirv/stripped_hash.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

# The names of Vulkan's enumerators, for a key as text.
find_package(Vulkan REQUIRED)
find_file(VULKAN_REGISTRY vk.xml HINTS ${Vulkan_INCLUDE_DIR}/../share/vulkan/registry REQUIRED)
set(enum_names ${CMAKE_CURRENT_BINARY_DIR}/enum_names.inc)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/cache/enum_names.py)
add_custom_command(
  OUTPUT ${enum_names}
  COMMAND Python3::Interpreter -B ${generator} ${VULKAN_REGISTRY} ${enum_names}
  DEPENDS ${generator} ${VULKAN_REGISTRY}
  VERBATIM)
target_sources(scoria_pipeline PRIVATE ${enum_names})
set_source_files_properties(cache/key_fields.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

# Without a target of their own, these would wait for every library that this one links.
add_custom_target(scoria_pipeline_generated DEPENDS ${build_id} ${operand_kinds} ${enum_names})
add_dependencies(scoria_pipeline scoria_pipeline_generated)
