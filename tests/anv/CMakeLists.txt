scoria_test(anv scoria_i915_mock scoria_backend_intel scoria_client scoria_shader_source scoria_spirv_to_ir)
target_sources(anv_test PRIVATE anv.cpp command_stream.cpp reference.cpp resources.cpp shader.cpp)
