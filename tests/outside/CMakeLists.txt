# What the GPU back ends' checks against outside tools share.
add_library(scoria_tool_folder STATIC tool_folder.cpp)
target_link_libraries(scoria_tool_folder PUBLIC scoria_tool_support)

add_library(scoria_opencl_host STATIC opencl_host.cpp)
target_link_libraries(scoria_opencl_host PUBLIC scoria_tool_folder scoria_test_main ${CMAKE_DL_LIBS})
