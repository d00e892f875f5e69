find_path(FMT_INCLUDE_DIR fmt/format-inl.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Both are compiled from their headers, so that the driver needs no library beyond the C and C++ runtimes.
scoria_library(support)
target_include_directories(scoria_support SYSTEM PUBLIC ${FMT_INCLUDE_DIR} PRIVATE ${XXHASH_INCLUDE_DIR})
