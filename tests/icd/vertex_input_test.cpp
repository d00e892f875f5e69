#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

// A point for each instance of each vertex, in the row of the instance. Its colour is the sum of two attributes.
constexpr const char* shows_attributes = R"(
  layout(location = 1) in vec4 first;
  layout(location = 5) in vec4 second;
  layout(location = 0) flat out vec4 sum;
  layout(push_constant) uniform Size { uvec2 size; };
  void main() {
    gl_Position = vec4((vec2(gl_VertexIndex, gl_InstanceIndex) + 0.5) / size * 2 - 1, 0, 1);
    gl_PointSize = 1;
    sum = first + second;
  })";

Drawing sums(uint32_t width, uint32_t height) {
  return {
      .positions = {},
      .vertex = shows_attributes,
      .fragment =
          "layout(location = 0) flat in vec4 sum; layout(location = 0) out vec4 color; void main() { color = sum; }",
      .push_constants = {width, height},
      .state = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST}};
}

void with_vertex_extensions(const std::function<void(TestDevice&)>& body) {
  VkPhysicalDeviceVertexAttributeDivisorFeaturesEXT divisors = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT};
  VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT dynamic = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT, &divisors};
  on_every_device(
      {.extensions = {VK_EXT_VERTEX_ATTRIBUTE_DIVISOR_EXTENSION_NAME, VK_EXT_VERTEX_INPUT_DYNAMIC_STATE_EXTENSION_NAME},
       .features = &dynamic},
      body);
}

// The same buffer at bindings 0 to 2.
void bind_thrice(Commands& commands, const Buffer& buffer) {
  const std::array buffers = {buffer.handle(), buffer.handle(), buffer.handle()};
  vkCmdBindVertexBuffers(commands.handle(), 0, buffers.size(), buffers.data(), std::array<VkDeviceSize, 3>().data());
}

void set_input(Commands& commands, const std::vector<VkVertexInputBindingDescription>& bindings, uint32_t divisor,
               const std::vector<VkVertexInputAttributeDescription>& attributes) {
  std::vector<VkVertexInputBindingDescription2EXT> set_bindings;
  std::vector<VkVertexInputAttributeDescription2EXT> set_attributes;
  set_bindings.reserve(bindings.size());
  set_attributes.reserve(attributes.size());
  for (const auto& [binding, stride, rate] : bindings) {
    set_bindings.push_back({VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT, nullptr, binding, stride, rate,
                            rate == VK_VERTEX_INPUT_RATE_INSTANCE ? divisor : 1});
  }
  for (const auto& [location, binding, format, offset] : attributes) {
    set_attributes.push_back(
        {VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, nullptr, location, binding, format, offset});
  }
  vkCmdSetVertexInputEXT(commands.handle(), set_bindings.size(), set_bindings.data(), set_attributes.size(),
                         set_attributes.data());
}

std::string divided(TestDevice& device, uint32_t divisor, bool is_dynamic) {
  const Buffer numbers = Buffer::holding(device, std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7});
  const VkVertexInputBindingDivisorDescriptionEXT description = {2, divisor};
  const VkPipelineVertexInputDivisorStateCreateInfoEXT divisors = {
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT, nullptr, 1, &description};
  Drawing drawing = sums(2, 8);
  drawing.state.vertex_bindings = {{0, 16}, {2, 4, VK_VERTEX_INPUT_RATE_INSTANCE}};
  drawing.state.attributes = {{1, 0, VK_FORMAT_R32_SFLOAT}, {5, 2, VK_FORMAT_R32_SFLOAT}};
  drawing.state.vertex_input_next = &divisors;
  if (is_dynamic) drawing.state.dynamic = {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT};
  drawing.record = [&](Commands& commands) {
    bind_thrice(commands, numbers);
    if (is_dynamic) set_input(commands, drawing.state.vertex_bindings, divisor, drawing.state.attributes);
    vkCmdDraw(commands.handle(), 2, 7, 0, 1);
  };
  const Canvas canvas(device, {.width = 2, .height = 8});
  canvas.draw(drawing);
  return canvas.digits();
}

TEST_CASE("a divisor counts instances from the first, and with 0 all share its element") {
  with_vertex_extensions([](TestDevice& device) {
    for (const bool is_dynamic : {false, true}) {
      CHECK(divided(device, 3, is_dynamic) == art(".. 15 15 15 26 26 26 37"));
      CHECK(divided(device, 0, is_dynamic) == art(".. 15 15 15 15 15 15 15"));
    }
  });
}

TEST_CASE("dynamic vertex input changes formats, offsets and strides between draws of one pipeline") {
  with_vertex_extensions([](TestDevice& device) {
    constexpr uint32_t width = 100;
    std::vector<uint8_t> bytes(4 * width);
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = i * 7 % 100;
    const Buffer buffer = Buffer::holding(device, bytes);
    Drawing drawing = sums(width, 2);
    drawing.state.dynamic = {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT};
    drawing.record = [&](Commands& commands) {
      bind_thrice(commands, buffer);
      set_input(commands, {{0, 3}, {1, 0}}, 1, {{5, 0, VK_FORMAT_R8G8B8_USCALED}, {1, 1, VK_FORMAT_R8_SSCALED, 1}});
      vkCmdDraw(commands.handle(), width, 1, 0, 0);
      set_input(commands, {{2, 4}}, 1, {{1, 2, VK_FORMAT_R16_USCALED, 2}, {5, 2, VK_FORMAT_R8G8_USCALED}});
      vkCmdDraw(commands.handle(), width, 1, 0, 1);
    };
    const Canvas canvas(device, {.width = width, .height = 2});
    canvas.draw(drawing);
    const std::vector<Vec4> pixels = canvas.pixels();
    const auto byte = [&](size_t i) -> float { return bytes[i]; };
    for (size_t x = 0; x < width; ++x) {
      CHECK(pixels[x] == Vec4{byte(3 * x) + byte(1), byte(3 * x + 1), byte(3 * x + 2), 2});
      CHECK(pixels[width + x] == Vec4{byte(4 * x) + byte(4 * x + 2) + 256 * byte(4 * x + 3), byte(4 * x + 1), 0, 2});
    }
  });
}

TEST_CASE("a fetch at the very start of a vertex shader leaves its inputs as they were") {
  on_every_device([](TestDevice& device) {
    const Image image(device, {.format = VK_FORMAT_R32_UINT, .width = 4, .height = 4});
    image.upload(Words(16, 7));
    const auto sampler = create_sampler(device);
    const Canvas canvas(device, {.width = 2, .height = 2});
    canvas.draw({.vertex = R"(
                   layout(binding = 0) uniform usampler2D t;
                   layout(location = 0) in vec4 position;
                   layout(location = 0) flat out uint texel;
                   void main() { texel = texelFetch(t, ivec2(3, 2), 0).x; gl_Position = position; })",
                 .fragment = R"(
                   layout(location = 0) flat in uint texel;
                   layout(location = 0) out vec4 color;
                   void main() { color = vec4(texel); })",
                 .descriptors = {{image.view(), sampler}}});
    CHECK(canvas.digits() == art("77 77"));
  });
}

}  // namespace
}  // namespace scoria::driver_test
