find_package(Vulkan REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_file(VULKAN_REGISTRY vk.xml HINTS ${Vulkan_INCLUDE_DIR}/../share/vulkan/registry REQUIRED)

# Only their headers: the libraries are opened at run time.
find_package(PkgConfig REQUIRED)
pkg_check_modules(window_systems REQUIRED xcb xcb-shm wayland-client)

set(generated_folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated entry_points.h entry_points.cpp capabilities.h capabilities.cpp)
list(TRANSFORM generated PREPEND ${generated_folder}/)
file(GLOB generator CONFIGURE_DEPENDS generate/*.py generate/*.txt)
add_custom_command(
  OUTPUT ${generated}
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate/generate.py ${VULKAN_REGISTRY} ${generated_folder}
  DEPENDS ${generator} ${VULKAN_REGISTRY}
  COMMENT "Generating the driver's tables from vk.xml"
  VERBATIM)
add_custom_target(scoria_icd_generated DEPENDS ${generated})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(scoria_api OBJECT ${sources} ${generated})
use_standard_headers(scoria_api)
add_dependencies(scoria_api scoria_icd_generated)
target_include_directories(scoria_api PRIVATE ${PROJECT_BINARY_DIR} ${window_systems_INCLUDE_DIRS})
target_compile_definitions(scoria_api PRIVATE SCORIA_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
                           SCORIA_VERSION_MINOR=${PROJECT_VERSION_MINOR} SCORIA_VERSION_PATCH=${PROJECT_VERSION_PATCH})
target_link_libraries(scoria_api PUBLIC scoria_engine scoria_pipeline Vulkan::Headers)

# Links the driver as the target NAME, into the folder.
function(scoria_driver name folder)
  set(exports ${PROJECT_SOURCE_DIR}/icd/exports.map)
  add_library(${name} MODULE)
  target_link_libraries(${name} PRIVATE scoria_api)
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports},--no-undefined,--as-needed)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME vulkan_scoria LIBRARY_OUTPUT_DIRECTORY ${folder}
                        LINK_DEPENDS ${exports})
endfunction()
scoria_driver(scoria_icd ${PROJECT_BINARY_DIR})

# The loader takes a relative path with a slash as relative to the manifest.
set(library_path ./libvulkan_scoria.so)
configure_file(manifest.json.in ${PROJECT_BINARY_DIR}/scoria_icd.json @ONLY)

# The installed manifest is relative too, so that a prefix can be moved.
file(RELATIVE_PATH library_path ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/icd.d
     ${CMAKE_INSTALL_FULL_LIBDIR}/libvulkan_scoria.so)
configure_file(manifest.json.in scoria_icd.x86_64.json @ONLY)
install(TARGETS scoria_icd LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/scoria_icd.x86_64.json DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/icd.d)
