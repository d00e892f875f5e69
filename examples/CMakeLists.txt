find_package(PNG REQUIRED)

# The program holds its shader's text, so that it runs wherever it is installed.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS demo.comp)
file(READ demo.comp shader)
file(CONFIGURE OUTPUT demo.comp.inc CONTENT "R\"glsl(@shader@)glsl\"\n" @ONLY)

add_executable(demo demo.cpp)
set_target_properties(demo PROPERTIES OUTPUT_NAME scoria-demo)
target_include_directories(demo PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(demo PRIVATE scoria_client scoria_shader_source scoria_tool_support PNG::PNG)

install(TARGETS demo)
install(FILES demo.comp DESTINATION ${CMAKE_INSTALL_DATADIR}/scoria)
