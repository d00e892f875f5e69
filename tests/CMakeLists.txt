find_package(doctest REQUIRED)
include(${doctest_DIR}/doctest.cmake)

add_library(scoria_test_main STATIC main.cpp)
target_link_libraries(scoria_test_main PUBLIC doctest::doctest)
target_compile_definitions(scoria_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
