// Has ANV compile a test's shader, on the mock of the kernel's device. To use another ANV than Debian's, set
// TEST_ANV_MANIFEST.
#pragma once

#include "client/graphics.h"
#include "tests/anv/command_stream.h"
#include "tests/anv/resources.h"
#include "tests/anv/shader.h"

namespace scoria::anv_test {

// Each makes up the other stage. `options` needs no layout, attributes or formats.
Kernel compile_vertex_shader(const Shader& shader);
std::vector<Kernel> compile_pixel_shader(const Shader& shader, const client::GraphicsOptions& options);

// What the caller of a shader lends it.
class Scratch {
 public:
  explicit Scratch(const codegen::Executable& shader) : lines_(shader.scratch_size() / sizeof(Line) + 1) {}
  std::byte* data() { return reinterpret_cast<std::byte*>(lines_.data()); }

 private:
  struct alignas(codegen::scratch_alignment) Line : std::array<std::byte, codegen::scratch_alignment> {};
  std::vector<Line> lines_;
};

// Also checks that ANV and the device agree on the length of the fixed payload.
std::unique_ptr<codegen::EmulatedShader> load_on_device(const Kernel& kernel, const Resources& resources);

}  // namespace scoria::anv_test
