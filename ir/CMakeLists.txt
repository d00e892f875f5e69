scoria_library(ir scoria_support)
