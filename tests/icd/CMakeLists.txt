set(manifest ${PROJECT_BINARY_DIR}/scoria_icd.json)

add_library(scoria_driver_fixture STATIC canvas.cpp fixture.cpp)
target_link_libraries(scoria_driver_fixture PUBLIC scoria_client scoria_shader_source scoria_test_main)
target_compile_definitions(scoria_driver_fixture PUBLIC VK_NO_PROTOTYPES SCORIA_MANIFEST="${manifest}")
add_dependencies(scoria_driver_fixture scoria_icd)

# For the test of an old processor: a program to run under qemu, and a second driver to list beside Scoria.
add_executable(list_devices list_devices.cpp)
target_link_libraries(list_devices PRIVATE scoria_client)
set_target_properties(list_devices PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_library(other_driver MODULE other_driver.cpp)
target_link_libraries(other_driver PRIVATE Vulkan::Headers)
set(library_path ./libother_driver.so)
configure_file(${PROJECT_SOURCE_DIR}/icd/manifest.json.in other_driver.json @ONLY)

scoria_test(icd scoria_driver_fixture)
add_dependencies(icd_test list_devices other_driver)
target_compile_definitions(
  icd_test PRIVATE SCORIA_LIBRARY="$<TARGET_FILE:scoria_icd>" LIST_DEVICES="$<TARGET_FILE:list_devices>"
                   OTHER_MANIFEST="${CMAKE_CURRENT_BINARY_DIR}/other_driver.json")
