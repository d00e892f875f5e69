find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBDRM REQUIRED libdrm)

# A program links it or preloads it. It takes only libdrm's headers.
add_library(scoria_i915_mock SHARED i915_mock.cpp)
target_include_directories(scoria_i915_mock PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(scoria_i915_mock SYSTEM PRIVATE ${LIBDRM_INCLUDE_DIRS})
target_link_libraries(scoria_i915_mock PRIVATE ${CMAKE_DL_LIBS})
