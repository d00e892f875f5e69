scoria_test(amd_emulator scoria_backend_amd scoria_llvm_mc ${CMAKE_DL_LIBS})
target_sources(amd_emulator_test PRIVATE opencl.cpp)
