find_package(Vulkan REQUIRED GLOBAL)
find_path(VOLK_INCLUDE_DIR volk.c REQUIRED)

# volk opens the loader when a program first needs it, so nothing links the loader.
scoria_library(client scoria_support Vulkan::Headers ${CMAKE_DL_LIBS})
target_sources(scoria_client PRIVATE ${VOLK_INCLUDE_DIR}/volk.c)
set_property(SOURCE ${VOLK_INCLUDE_DIR}/volk.c PROPERTY SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(scoria_client SYSTEM PUBLIC ${VOLK_INCLUDE_DIR})
