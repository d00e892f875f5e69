# The target `tarball`: the driver and the tool, linked once more with the C++ runtime inside, in an installation's layout.

set(name scoria-${PROJECT_VERSION}-linux-x86_64)
set(root ${PROJECT_BINARY_DIR}/tarball/${name})

scoria_driver(scoria_portable_icd ${root}/${CMAKE_INSTALL_LIBDIR})
# The runtime never frees its reserve for exceptions, which would leak each time that the loader opened the driver.
target_link_options(scoria_portable_icd PRIVATE LINKER:-z,nodelete)

add_executable(scoria_portable_tool)
target_link_libraries(scoria_portable_tool PRIVATE scoria_main)
set_target_properties(scoria_portable_tool PROPERTIES OUTPUT_NAME scoria
                      RUNTIME_OUTPUT_DIRECTORY ${root}/${CMAKE_INSTALL_BINDIR})

foreach(target scoria_portable_icd scoria_portable_tool)
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc -s LINKER:--gc-sections)
endforeach()

# The licences of what is linked in, as Debian's packages give them.
set(copy_licences "")
foreach(package glslang-dev spirv-tools libcli11-dev nlohmann-json3-dev libfmt-dev libxxhash-dev libxbyak-dev
                libvulkan-volk-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    list(APPEND copy_licences COMMAND ${CMAKE_COMMAND} -E copy /usr/share/doc/${package}/copyright
         ${root}/${documents}/copyright.${package})
  endif()
endforeach()

set(manifests ${root}/${CMAKE_INSTALL_DATADIR}/vulkan/icd.d)
add_custom_target(
  tarball
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${root}/${documents}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/docs ${root}/${documents}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${root}/${documents}/copyright
  ${copy_licences}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${manifests}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_BINARY_DIR}/icd/scoria_icd.x86_64.json ${manifests}
  COMMAND tar --create --gzip --owner=0 --group=0 --file ${name}.tar.gz --directory tarball ${name}
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  VERBATIM)
add_dependencies(tarball scoria_portable_icd scoria_portable_tool)
