scoria_library(tool_support scoria_support)

file(RELATIVE_PATH manifests ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/icd.d)
set_property(SOURCE own_driver.cpp PROPERTY COMPILE_DEFINITIONS SCORIA_MANIFESTS_FROM_BINDIR="${manifests}")
