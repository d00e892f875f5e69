scoria_library(codegen scoria_ir)
