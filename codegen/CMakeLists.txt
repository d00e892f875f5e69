find_package(Vulkan REQUIRED)
scoria_library(codegen scoria_ir Vulkan::Headers)
