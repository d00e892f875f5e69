find_package(Vulkan REQUIRED)
scoria_library(fixed_function scoria_ir Vulkan::Headers)
