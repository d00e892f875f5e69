# The demo fails unless it finds Scoria's device, runs its shaders and writes the picture.
add_test(NAME "examples: the demo draws its picture on Scoria" COMMAND demo ${CMAKE_CURRENT_BINARY_DIR}/demo.png)
