find_package(xbyak REQUIRED)
find_path(ZYDIS_INCLUDE_DIR Zydis/Zydis.h REQUIRED)

# Zydis is not linked: the disassembler opens it when asked.
scoria_library(backend_cpu scoria_codegen ${CMAKE_DL_LIBS})
target_link_libraries(scoria_backend_cpu PRIVATE xbyak::xbyak)
target_include_directories(scoria_backend_cpu SYSTEM PRIVATE ${ZYDIS_INCLUDE_DIR})
