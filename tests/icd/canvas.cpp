#include "tests/icd/canvas.h"

#include <fmt/core.h>

#include <cctype>
#include <cmath>

namespace scoria::driver_test {
namespace {

constexpr VkFormat rgba32f = VK_FORMAT_R32G32B32A32_SFLOAT;

shader_source::Spirv compile(std::string_view source, shader_source::GlslStage stage) {
  if (source.empty()) return {};
  return shader_source::compile_glsl("#version 460\n" + std::string(source), {.stage = stage});
}

std::vector<Vec4> read_colors(const Device& device, const Image& image) {
  ImageOptions plain = image.options();
  const bool multisampled = plain.samples != VK_SAMPLE_COUNT_1_BIT;
  if (!multisampled && plain.format == rgba32f) return image.read<Vec4>();
  plain.samples = VK_SAMPLE_COUNT_1_BIT;
  if (!multisampled) plain.format = rgba32f;
  plain.usage = 0;
  const Image copy(device, plain);
  Commands commands(device);
  if (multisampled) {
    const VkImageResolve region{image.layers(), {}, copy.layers(), {}, image.extent()};
    vkCmdResolveImage(commands.handle(), image.handle(), VK_IMAGE_LAYOUT_GENERAL, copy.handle(),
                      VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  } else {
    commands.blit(image, 0, copy, 0, VK_FILTER_NEAREST);
  }
  commands.run();
  return read_colors(device, copy);
}

GraphicsOptions complete_state(const Drawing& drawing, const Rendering& rendering, VkRect2D whole) {
  GraphicsOptions state = drawing.state;
  state.bindings = types_of(drawing.descriptors);
  state.push_constant_size = drawing.push_constants.size() * sizeof(uint32_t);
  state.render_to(rendering);
  using shader_source::GlslStage;
  const auto add_stage = [&](VkShaderStageFlagBits stage, GlslStage glsl_stage, const std::string& source) {
    if (!source.empty()) state.middle_stages.push_back({stage, compile(source, glsl_stage)});
  };
  add_stage(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, GlslStage::tessellation_control, drawing.control);
  add_stage(VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, GlslStage::tessellation_evaluation, drawing.evaluation);
  add_stage(VK_SHADER_STAGE_GEOMETRY_BIT, GlslStage::geometry, drawing.geometry);
  if (!drawing.control.empty()) state.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  state.viewport = state.viewport.value_or(viewport_of(whole));
  state.scissor = state.scissor.value_or(rendering.area);
  if (state.vertex_bindings.empty() && !drawing.positions.empty()) {
    state.vertex_bindings = {{0, sizeof(Vec4), VK_VERTEX_INPUT_RATE_VERTEX}};
    if (state.attributes.empty()) state.attributes = {{0, 0, rgba32f, 0}};
  }
  return state;
}

}  // namespace

doctest::String toString(const Vec4& value) {
  return fmt::format("({}, {}, {}, {})", value.x, value.y, value.z, value.w).c_str();
}

bool near(const Vec4& a, const Vec4& b, float tolerance) {
  const auto close = [tolerance](float p, float q) { return std::abs(p - q) <= tolerance; };
  return close(a.x, b.x) && close(a.y, b.y) && close(a.z, b.z) && close(a.w, b.w);
}

shader_source::Spirv vertex_glsl(std::string_view source) { return compile(source, shader_source::GlslStage::vertex); }

shader_source::Spirv fragment_glsl(std::string_view source) {
  return compile(source, shader_source::GlslStage::fragment);
}

std::string art(std::string_view rows) {
  std::string text = "\n";
  for (const char character : std::string(rows) + '\n') {
    if (!std::isspace(character)) {
      text += character;
    } else if (text.back() != '\n') {
      text += '\n';
    }
  }
  return text;
}

Canvas::Canvas(const Device& device, const CanvasOptions& options) : device_(device), options_(options) {
  const auto make = [&](VkFormat format) {
    return Image(device, {.format = format,
                          .width = options.width,
                          .height = options.height,
                          .layers = options.layers,
                          .samples = options.samples});
  };
  for (const VkFormat format : options.colors) colors_.push_back(make(format));
  if (options.depth_stencil != VK_FORMAT_UNDEFINED) depth_stencil_.push_back(make(options.depth_stencil));

  Rendering clearing = rendering();
  clearing.area = {{}, {options.width, options.height}};
  clearing.view_mask = 0;
  for (Attachment& attachment : clearing.colors) attachment.clear = VkClearValue{.color = options.clear_color};
  clearing.depth_stencil.clear = VkClearValue{.depthStencil = options.clear_depth_stencil};
  Commands(device).begin(clearing).end().run();
}

Vec4 Canvas::at(float x, float y, float depth, float w) const {
  return {(2 * x / options_.width - 1) * w, (2 * y / options_.height - 1) * w, depth * w, w};
}

Rendering Canvas::rendering() const {
  Rendering rendering{.area = options_.area.value_or(VkRect2D{{}, {options_.width, options_.height}}),
                      .layers = options_.layers,
                      .view_mask = options_.view_mask};
  for (const Image& image : colors_) rendering.colors.push_back({&image});
  for (const Image& image : depth_stencil_) rendering.depth_stencil = {&image};
  return rendering;
}

void Canvas::draw(const Drawing& drawing) const {
  const Rendering target = rendering();
  GraphicsOptions state = complete_state(drawing, target, {{}, {options_.width, options_.height}});
  std::optional<RenderPass> pass;
  if (options_.render_pass) state.render_pass = pass.emplace(device_, target).handle();
  const GraphicsPipeline pipeline(device_, vertex_glsl(drawing.vertex), fragment_glsl(drawing.fragment), state);

  std::optional<Buffer> vertices;
  std::optional<Buffer> indices;
  Commands commands(device_);
  pass ? commands.begin(*pass) : commands.begin(target);
  commands.bind(pipeline, drawing.descriptors);
  if (!drawing.push_constants.empty()) commands.push_bytes(std::as_bytes(std::span(drawing.push_constants)));
  if (!drawing.positions.empty()) commands.bind_vertices(vertices.emplace(Buffer::holding(device_, drawing.positions)));
  if (!drawing.indices.empty()) commands.bind_indices(indices.emplace(Buffer::holding(device_, drawing.indices)));
  if (drawing.record) {
    drawing.record(commands);
  } else if (indices) {
    commands.draw_indexed(drawing.indices.size(), drawing.instances);
  } else {
    commands.draw(drawing.positions.size(), drawing.instances);
  }
  commands.end().run();
}

std::vector<Vec4> Canvas::pixels(uint32_t attachment) const { return read_colors(device_, color(attachment)); }

Vec4 Canvas::pixel(uint32_t x, uint32_t y, uint32_t attachment) const {
  return pixels(attachment).at(y * options_.width + x);
}

std::vector<float> Canvas::depths() const {
  const VkFormat format = options_.depth_stencil;
  if (format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D32_SFLOAT_S8_UINT) return depth_stencil().read<float>();
  std::vector<float> depths;
  if (format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D16_UNORM_S8_UINT) {
    for (const uint16_t depth : depth_stencil().read<uint16_t>()) depths.push_back(depth / 65535.0F);
  } else {
    for (const uint32_t depth : depth_stencil().read<uint32_t>()) depths.push_back((depth & 0xffffff) / 16777215.0F);
  }
  return depths;
}

std::vector<uint8_t> Canvas::stencils() const {
  return depth_stencil().read<uint8_t>({.aspect = VK_IMAGE_ASPECT_STENCIL_BIT});
}

std::string Canvas::coverage() const {
  return picture([](float red) { return red == 0 ? '.' : '#'; });
}

std::string Canvas::digits(float scale) const {
  return picture([scale](float red) {
    const float digit = std::round(red * scale);
    const bool is_digit = digit >= 0 && digit < 16 && std::abs(red * scale - digit) < 0.05F;
    return is_digit ? ".123456789abcdef"[static_cast<int>(digit)] : '?';
  });
}

std::string Canvas::picture(const std::function<char(float)>& character_of_red) const {
  std::string text = "\n";
  uint32_t count = 0;
  for (const Vec4& value : pixels()) {
    text += character_of_red(value.x);
    if (++count % options_.width == 0) text += '\n';
  }
  return text;
}

}  // namespace scoria::driver_test
