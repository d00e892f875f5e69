# The examples are also what tests/pipeline lowers and mutates.
file(GLOB sources CONFIGURE_DEPENDS examples/*.cpp)
add_library(scoria_spirv_examples STATIC ${sources})
target_link_libraries(scoria_spirv_examples PUBLIC scoria_spirv_to_ir scoria_shader_source)

find_package(Threads REQUIRED)
scoria_test(spirv_to_ir scoria_spirv_examples scoria_pass_check Threads::Threads)
