add_library(scoria_iga STATIC iga.cpp)
target_link_libraries(scoria_iga PUBLIC scoria_backend_intel scoria_tool_folder scoria_test_main)
add_subdirectory(compiler)

scoria_test(intel scoria_iga scoria_fixed_function scoria_opencl_host)
set_property(SOURCE emulator/kernels_test.cpp PROPERTY COMPILE_DEFINITIONS
                                                       KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/emulator/kernels.cl")
