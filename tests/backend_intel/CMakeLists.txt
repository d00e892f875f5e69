scoria_test(intel scoria_backend_intel scoria_fixed_function scoria_opencl_host)
target_sources(intel_test PRIVATE iga.cpp)
set_property(SOURCE emulator/kernels_test.cpp PROPERTY COMPILE_DEFINITIONS
                                                       KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/emulator/kernels.cl")
