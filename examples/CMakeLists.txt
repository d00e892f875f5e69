find_package(PNG REQUIRED)

add_executable(demo demo.cpp)
target_link_libraries(demo PRIVATE scoria_client scoria_shader_source PNG::PNG)
target_compile_definitions(demo PRIVATE
  SCORIA_MANIFEST="${PROJECT_BINARY_DIR}/scoria_icd.json"
  SCORIA_DEMO_SHADER="${CMAKE_CURRENT_SOURCE_DIR}/demo.comp"
  SCORIA_DEMO_PICTURE="${PROJECT_BINARY_DIR}/demo.png")
