find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

scoria_library(cli scoria_pipeline scoria_shader_source scoria_client scoria_tool_support nlohmann_json::nlohmann_json)

add_executable(scoria main.cpp)
target_link_libraries(scoria PRIVATE scoria_cli CLI11::CLI11)
target_compile_definitions(scoria PRIVATE SCORIA_VERSION="${PROJECT_VERSION}")
add_dependencies(scoria scoria_icd)

# The man page is made from the same text as --help.
set(man_page ${PROJECT_BINARY_DIR}/scoria.1)
add_custom_command(TARGET scoria POST_BUILD COMMAND scoria man-page > ${man_page} BYPRODUCTS ${man_page})

install(TARGETS scoria)
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
