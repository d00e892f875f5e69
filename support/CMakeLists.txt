find_package(fmt REQUIRED GLOBAL)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Both are used as headers alone, so that the driver needs no library beyond the C and C++ runtimes.
scoria_library(support fmt::fmt-header-only)
target_include_directories(scoria_support SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
