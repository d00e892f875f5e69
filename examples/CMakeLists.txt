find_package(PNG REQUIRED)

# The program holds its shaders' text, so that it runs wherever it is installed.
set(sources "")
foreach(name demo.comp scene.glsl rock.vert rock.frag lake.vert lake.frag)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name})
  file(READ ${name} text)
  string(APPEND sources "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT sources.inc CONTENT "@sources@" @ONLY)

add_executable(demo demo.cpp)
set_target_properties(demo PROPERTIES OUTPUT_NAME scoria-demo)
target_include_directories(demo PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(demo PRIVATE scoria_client scoria_shader_source scoria_tool_support PNG::PNG)

install(TARGETS demo)
install(FILES demo.comp DESTINATION ${CMAKE_INSTALL_DATADIR}/scoria)
