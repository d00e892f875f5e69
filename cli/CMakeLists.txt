find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

scoria_library(cli scoria_pipeline scoria_shader_source scoria_client scoria_tool_support nlohmann_json::nlohmann_json)

# What `devices --compare` asks of a driver, from the same reader of vk.xml as the driver's tables.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(table ${CMAKE_CURRENT_BINARY_DIR}/capability_table.inc)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/devices/capability_table.py)
set(reader_folder ${PROJECT_SOURCE_DIR}/icd/generate)
add_custom_command(
  OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${reader_folder} ${Python3_EXECUTABLE} -B ${generator} ${VULKAN_REGISTRY} > ${table}
  DEPENDS ${generator} ${reader_folder}/registry.py ${VULKAN_REGISTRY}
  VERBATIM)
target_sources(scoria_cli PRIVATE ${table})
target_include_directories(scoria_cli PRIVATE ${PROJECT_BINARY_DIR})

add_library(scoria_main OBJECT main.cpp)
target_link_libraries(scoria_main PUBLIC scoria_cli CLI11::CLI11)
target_compile_definitions(scoria_main PRIVATE SCORIA_VERSION="${PROJECT_VERSION}")
add_executable(scoria)
target_link_libraries(scoria PRIVATE scoria_main)
add_dependencies(scoria scoria_icd)

# The man page is made from the same text as --help.
set(man_page ${PROJECT_BINARY_DIR}/scoria.1)
add_custom_command(TARGET scoria POST_BUILD COMMAND scoria man-page > ${man_page} BYPRODUCTS ${man_page})

install(TARGETS scoria)
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
