// Small attachments that a test draws to with inline GLSL, and reads as numbers or as a picture in characters:
//
//   Canvas canvas(device, {.width = 4, .height = 2});
//   canvas.draw({.positions = {canvas.at(0, 0), canvas.at(4, 0), canvas.at(0, 2)}});
//   CHECK(canvas.coverage() == art("###. #..."));
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/graphics.h"
#include "tests/icd/fixture.h"

namespace scoria::driver_test {

struct Vec4 {
  float x = 0, y = 0, z = 0, w = 0;
  bool operator==(const Vec4&) const = default;
};

doctest::String toString(const Vec4& value);

// Whether every component is within the tolerance.
bool near(const Vec4& a, const Vec4& b, float tolerance = 1e-5F);

// The sources need no #version line.
shader_source::Spirv vertex_glsl(std::string_view source);
shader_source::Spirv fragment_glsl(std::string_view source);

// Rows with any white space between them, in the form that Canvas gives.
std::string art(std::string_view rows);

struct CanvasOptions {
  uint32_t width = 4;
  uint32_t height = 4;
  std::vector<VkFormat> colors = {VK_FORMAT_R32G32B32A32_SFLOAT};
  VkFormat depth_stencil = VK_FORMAT_UNDEFINED;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  uint32_t layers = 1;
  uint32_t view_mask = 0;
  VkClearColorValue clear_color = {};
  VkClearDepthStencilValue clear_depth_stencil = {1, 0};
  std::optional<VkRect2D> area;  // Where draws render. All of the canvas is cleared.
  bool render_pass = false;      // In place of dynamic rendering.
};

struct Drawing {
  // Vertex buffer 0, and by default the attribute at location 0. This triangle covers the canvas at depth 0.
  std::vector<Vec4> positions = {{-1, -1, 0, 1}, {-1, 3, 0, 1}, {3, -1, 0, 1}};
  Words indices;  // If any, the draw is indexed.
  uint32_t instances = 1;
  std::string vertex = R"(
    layout(location = 0) in vec4 position;
    void main() { gl_Position = position; gl_PointSize = 1; })";
  // Each is absent if it is empty. The first two make the topology a patch list.
  std::string control;
  std::string evaluation;
  std::string geometry;
  // If empty, there is no fragment shader.
  std::string fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }";
  std::vector<Descriptor> descriptors;  // Bindings 0, 1, ... of set 0.
  Words push_constants;
  // The layout, the attachments' formats, and any viewport, scissor or vertex input that is missing, are filled in.
  GraphicsOptions state;
  // Recorded in place of the draw, once all the above is bound.
  std::function<void(Commands&)> record;
};

class Canvas {
 public:
  explicit Canvas(const Device& device, const CanvasOptions& options = {});

  // The clip-space position of a point in pixels, under the default viewport.
  Vec4 at(float x, float y, float depth = 0, float w = 1) const;

  // Makes a pipeline, draws over what is there, and waits.
  void draw(const Drawing& drawing) const;

  // For tests that record their own commands.
  Rendering rendering() const;

  // Their `read<T>()` gives the texels as they are stored.
  const Image& color(uint32_t attachment = 0) const { return colors_.at(attachment); }
  const Image& depth_stencil() const { return depth_stencil_.at(0); }

  // Row by row, and layer by layer. Samples are averaged. Not for integer formats.
  std::vector<Vec4> pixels(uint32_t attachment = 0) const;
  Vec4 pixel(uint32_t x, uint32_t y, uint32_t attachment = 0) const;
  std::vector<float> depths() const;
  std::vector<uint8_t> stencils() const;

  // Attachment 0 as art: '#' where red is not 0, and '.' elsewhere.
  std::string coverage() const;
  // Likewise, with red times `scale` as a hexadecimal digit, '.' for 0, and '?' for any other value.
  std::string digits(float scale = 1) const;

 private:
  std::string picture(const std::function<char(float)>& character_of_red) const;

  const Device& device_;
  CanvasOptions options_;
  std::vector<Image> colors_;
  std::vector<Image> depth_stencil_;  // One, or none.
};

}  // namespace scoria::driver_test
