// What VK_EXT_robustness2 promises: zeros outside a resource, and from a null one.
#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

void with_robustness2(const std::function<void(TestDevice&)>& body) {
  VkPhysicalDeviceRobustness2FeaturesEXT features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
  on_every_device({.extensions = {VK_EXT_ROBUSTNESS_2_EXTENSION_NAME}, .features = &features}, body);
}

TEST_CASE("null descriptors read as zeros, have no size, and drop writes") {
  with_robustness2([](TestDevice& device) {
    const Buffer results = device.holding(Words(8, 9));
    const auto sampler = create_sampler(device);
    const VkDescriptorBufferInfo no_buffer = {VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
    device.run(R"(
      layout(binding = 0) buffer Out { uint result[]; };
      layout(binding = 1) buffer Storage { uint words[]; };
      layout(binding = 2) uniform Uniforms { uint word; };
      layout(binding = 3) uniform usampler2D sampled;
      layout(binding = 4, r32ui) uniform uimage2D stored;
      layout(binding = 5) uniform usamplerBuffer texels;
      layout(binding = 6) uniform sampler2DMS samples;
      void main() {
        words[0] = 1;
        imageStore(stored, ivec2(0), uvec4(1));
        result[0] = words[1];
        result[1] = words.length();
        result[2] = word;
        result[3] = textureLod(sampled, vec2(0), 0).x;
        result[4] = textureSize(sampled, 0).x + textureQueryLevels(sampled) + imageSize(stored).y;
        result[5] = imageLoad(stored, ivec2(0)).x;
        result[6] = texelFetch(texels, 0).x + textureSize(texels);
        result[7] = textureSamples(samples);
      })",
               {results,
                no_buffer,
                {no_buffer, uniform_buffer},
                {VkImageView(), sampler},
                VkImageView(),
                {VkBufferView(), VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
                {VkImageView(), sampler}});
    CHECK(words_of(results) == Words(8, 0));
  });
}

TEST_CASE("a fetch outside a compressed image gives zeros, whatever a block of zeros decodes to") {
  with_robustness2([](TestDevice& device) {
    const Image image(device, {.format = VK_FORMAT_BC1_RGBA_UNORM_BLOCK, .width = 4, .height = 4});
    image.upload(Words{0, 0});
    const Buffer alphas = device.holding({9, 9});
    const auto sampler = create_sampler(device);
    device.run(R"(
      layout(binding = 0) buffer Out { uint alpha[]; };
      layout(binding = 1) uniform sampler2D t;
      void main() { alpha[gl_WorkGroupID.x] = uint(texelFetch(t, ivec2(3 + gl_WorkGroupID.x, 0), 0).a); })",
               {alphas, {image.view(), sampler}}, 2);
    CHECK(words_of(alphas) == Words{1, 0});
  });
}

// What each of three instances gets of an attribute of four floats.
std::vector<Vec4> fetched(const TestDevice& device, VkBuffer buffer) {
  const Canvas canvas(device, {.width = 3, .height = 1});
  canvas.draw({.vertex = R"(
                 layout(location = 0) in vec4 given;
                 layout(location = 0) flat out vec4 passed;
                 void main() {
                   passed = given;
                   gl_Position = vec4((gl_InstanceIndex - 1) / 1.5, 0, 0, 1);
                   gl_PointSize = 1;
                 })",
               .fragment = R"(
                 layout(location = 0) flat in vec4 passed;
                 layout(location = 0) out vec4 color;
                 void main() { color = passed + 1; })",
               .state = {.vertex_bindings = {{0, sizeof(Vec4), VK_VERTEX_INPUT_RATE_INSTANCE}},
                         .attributes = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}},
                         .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
               .record = [&](Commands& commands) {
                 const VkDeviceSize offset = 0;
                 vkCmdBindVertexBuffers(commands.handle(), 0, 1, &buffer, &offset);
                 commands.draw(1, 3);
               }});
  return canvas.pixels();
}

TEST_CASE("an attribute is all zeros unless all of it is in its buffer") {
  with_robustness2([](TestDevice& device) {
    const Vec4 zeros = {1, 1, 1, 1};  // Plus one.
    const Buffer one_and_a_half = Buffer::holding(device, std::vector<float>{1, 2, 3, 4, 5, 6});
    CHECK(fetched(device, one_and_a_half.handle()) == std::vector<Vec4>{{2, 3, 4, 5}, zeros, zeros});
    CHECK(fetched(device, VK_NULL_HANDLE) == std::vector(3, zeros));
  });
}

}  // namespace
}  // namespace scoria::driver_test
