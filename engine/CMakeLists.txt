find_package(Threads REQUIRED)
scoria_library(engine scoria_codegen Threads::Threads)
