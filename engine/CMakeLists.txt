find_package(Threads REQUIRED)
scoria_library(engine scoria_codegen scoria_fixed_function Threads::Threads)
