add_library(scoria_llvm_mc STATIC llvm_mc.cpp)
target_link_libraries(scoria_llvm_mc PUBLIC scoria_tool_folder)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
