// Views, samplers and image instructions through the API. tests/fixed_function/ checks the filters' arithmetic.
#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "client/image.h"
#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

constexpr VkFormat word_format = VK_FORMAT_R32_UINT;

Words counting(size_t count, uint32_t first) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

// The components of each expression, in turn. `declarations` has the bindings from 1 on.
Words evaluate(const TestDevice& device, const std::string& declarations, std::vector<Descriptor> descriptors,
               const std::vector<std::string>& expressions) {
  std::string source = declarations + R"(
    layout(binding = 0) buffer Out { uint result[]; };
    uint count = 1;
    void put(uint x) { result[count++] = x; }
    void put(uvec2 x) { put(x.x); put(x.y); }
    void put(uvec3 x) { put(x.xy); put(x.z); }
    void put(uvec4 x) { put(x.xy); put(x.zw); }
    void main() {)";
  for (const std::string& expression : expressions) source += "put(" + expression + ");\n";
  const Buffer results = device.zeroed_words(1 + 4 * expressions.size());
  descriptors.insert(descriptors.begin(), results);
  device.run(source + "result[0] = count; }", descriptors);
  const Words words = words_of(results);
  return {words.begin() + 1, words.begin() + words[0]};
}

TEST_CASE("a view shows its own levels and layers, swizzled, and nothing outside them") {
  on_every_device([](TestDevice& device) {
    const Image image(device, {.format = word_format, .width = 8, .height = 4, .levels = 4, .layers = 4});
    image.upload(counting(size_t{4} * 2 * 4, 100), {.level = 1});
    image.upload(counting(size_t{2} * 4, 200), {.level = 2});
    const auto view =
        image.create_view({.swizzle = {VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_G},
                           .first_level = 1,
                           .levels = 2,
                           .first_layer = 1,
                           .layers = 2});
    const auto sampler = create_sampler(device);
    CHECK(evaluate(device, "layout(binding = 1) uniform usampler2DArray t;", {{view, sampler}},
                   {"textureSize(t, 0)", "textureSize(t, 1)", "textureQueryLevels(t)",
                    "texelFetch(t, ivec3(1, 1, 0), 0)", "texelFetchOffset(t, ivec3(0, 0, 1), 1, ivec2(1, 0)).y",
                    "textureLod(t, vec3(0, 0, 9), 9).y", "texelFetch(t, ivec3(0, 0, 2), 0).y",
                    "texelFetch(t, ivec3(0), 2).y"}) == Words{4, 2, 2, 2, 1, 2, 2, 1, 113, 0, 1, 205, 204, 0, 0});
  });
}

TEST_CASE("a 2D view shows shaders one slice of a level of a 3D image") {
  VkPhysicalDeviceImage2DViewOf3DFeaturesEXT features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_2D_VIEW_OF_3D_FEATURES_EXT};
  on_every_device(
      {.extensions = {VK_EXT_IMAGE_2D_VIEW_OF_3D_EXTENSION_NAME}, .features = &features}, [](TestDevice& device) {
        const Image volume(
            device, {.format = word_format,
                     .width = 4,
                     .height = 4,
                     .depth = 8,
                     .levels = 2,
                     .type = VK_IMAGE_TYPE_3D,
                     .flags = VK_IMAGE_CREATE_2D_VIEW_COMPATIBLE_BIT_EXT | VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT});
        volume.upload(counting(16, 100), {.level = 1});
        const auto slice = volume.create_view(
            {.type = VK_IMAGE_VIEW_TYPE_2D, .first_level = 1, .levels = 1, .first_layer = 2, .layers = 1});
        const auto sampler = create_sampler(device);
        CHECK(evaluate(device,
                       "layout(binding = 1) uniform usampler2D t; layout(binding = 2, r32ui) uniform uimage2D s;",
                       {{slice, sampler}, {slice}},
                       {"imageSize(s)", "texture(t, vec2(0.75)).x", "imageLoad(s, ivec2(1, 0)).x"}) ==
              Words{2, 2, 111, 109});
      });
}

TEST_CASE("a device has ETC2 formats exactly if it has the feature") {
  on_every_device([](TestDevice& device) {
    constexpr VkFormat format = VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK;
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(device.physical_device(), &features);
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device.physical_device(), format, &properties);
    REQUIRE((properties.optimalTilingFeatures != 0) == (features.textureCompressionETC2 == VK_TRUE));
    if (!features.textureCompressionETC2) return;
    const Image image(device, {.format = format, .width = 8, .height = 4});
    image.upload(Words{0, 0, 0x00332211, 0});  // Flat colours, each 2 above its base.
    const auto sampler = create_sampler(device, trilinear);
    CHECK(evaluate(device, "layout(binding = 1) uniform sampler2D t;", {{image.view(), sampler}},
                   {"uvec3(round(255 * texture(t, vec2(0.75, 0.5))))"}) == Words{19, 36, 53});
  });
}

TEST_CASE("a view sees cubes in layers, and texels in compressed blocks") {
  on_every_device([](TestDevice& device) {
    const auto sampler = create_sampler(device);
    const Image faces(device, {.format = word_format, .layers = 12, .flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT});
    faces.upload(counting(12, 0));
    const auto cubes = faces.create_view({.type = VK_IMAGE_VIEW_TYPE_CUBE_ARRAY});
    CHECK(evaluate(
              device,
              "layout(binding = 1) uniform usamplerCubeArray t; layout(binding = 2, r32ui) uniform uimageCubeArray s;",
              {{cubes, sampler}, {cubes}},
              {"textureSize(t, 0)", "texture(t, vec4(0, -1, 0, 1)).x", "imageLoad(s, ivec3(0, 0, 10)).x"}) ==
          Words{1, 1, 2, 9, 10});

    const Image blocks(device,
                       {.format = VK_FORMAT_BC1_RGB_UNORM_BLOCK,
                        .width = 7,
                        .height = 4,
                        .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT});
    blocks.upload(Words{0xf800, 0, 0x001f, 0});  // A red block and a blue one.
    const auto raw = blocks.create_view({.format = VK_FORMAT_R32G32_UINT, .levels = 1, .layers = 1});
    const auto smooth = create_sampler(device, trilinear);
    CHECK(evaluate(device, "layout(binding = 1) uniform usampler2D raw; layout(binding = 2) uniform sampler2D t;",
                   {{raw, sampler}, {blocks.view(), smooth}},
                   {"textureSize(raw, 0)", "texelFetch(raw, ivec2(1, 0), 0).x",
                    "uvec4(round(100 * texture(t, vec2(4.0 / 7, 0.5))))"}) == Words{2, 1, 0x1f, 50, 0, 50, 100});
  });
}

TEST_CASE("a view of a depth and stencil image shows one of them, and depth is compared before it is filtered") {
  on_every_device([](TestDevice& device) {
    const Image image(device, {.format = VK_FORMAT_D32_SFLOAT_S8_UINT, .width = 2});
    image.upload(std::array{0.25f, 0.75f});
    image.upload(std::array<uint8_t, 4>{7, 9}, {.aspect = VK_IMAGE_ASPECT_STENCIL_BIT});
    const auto depth = image.create_view({.aspects = VK_IMAGE_ASPECT_DEPTH_BIT});
    const auto stencil = image.create_view({.aspects = VK_IMAGE_ASPECT_STENCIL_BIT});
    const auto shadow = create_sampler(device, {.mag_filter = VK_FILTER_LINEAR, .compare = VK_COMPARE_OP_LESS});
    const auto border = create_sampler(
        device, {.address_u = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, .border = VK_BORDER_COLOR_INT_OPAQUE_WHITE});
    CHECK(evaluate(device, "layout(binding = 1) uniform sampler2DShadow d; layout(binding = 2) uniform usampler2D s;",
                   {{depth, shadow}, {stencil, border}},
                   {"uint(100 * texture(d, vec3(0.375, 0.5, 0.5)))", "textureGather(s, vec2(0.5, 0.75))"}) ==
          Words{25, 1, 1, 9, 7});
  });
}

TEST_CASE("texel buffers are read and written inside their range") {
  on_every_device([](TestDevice& device) {
    const Buffer buffer = device.holding(counting(80, 0));
    const auto view = device.create(vkCreateBufferView, vkDestroyBufferView,
                                    {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                     .buffer = buffer.handle(),
                                     .format = word_format,
                                     .offset = 256,
                                     .range = 40});
    CHECK(evaluate(device, "layout(binding = 1) uniform usamplerBuffer t;",
                   {{view, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER}},
                   {"textureSize(t)", "texelFetch(t, 9)", "texelFetch(t, 10).x", "texelFetch(t, -1).x"}) ==
          Words{10, 73, 0, 0, 1, 0, 0});
    device.run(R"(layout(local_size_x = 16) in; layout(binding = 0, r32ui) uniform uimageBuffer s;
                  void main() { imageStore(s, int(gl_LocalInvocationIndex) - 2, uvec4(1000)); })",
               {{view, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER}});
    Words expected = counting(80, 0);
    std::fill_n(expected.begin() + 64, 10, 1000);
    CHECK(words_of(buffer) == expected);
  });
}

TEST_CASE("image atomics count each active invocation once, at the default and the largest subgroup size") {
  on_every_device([](TestDevice& device) {
    VkPhysicalDeviceVulkan13Properties limits = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
    vkGetPhysicalDeviceProperties2(device.physical_device(), &properties);
    for (const uint32_t lanes : {0U, limits.maxSubgroupSize}) {
      const Image image(device, {.format = word_format, .width = 3});
      image.upload(Words(3, 0));
      device.run(R"(
        layout(local_size_x = 100) in;
        layout(binding = 0, r32ui) uniform uimage2D s;
        void main() {
          if (gl_LocalInvocationIndex % 4 != 0) imageAtomicAdd(s, ivec2(0), 1);
          if (imageAtomicCompSwap(s, ivec2(1, 0), 0, 7) == 0) imageAtomicAdd(s, ivec2(2, 0), 1);
          imageAtomicAdd(s, ivec2(3, -1), 1);
        })",
                 {image.view()}, 10, {.subgroup_size = lanes});
      CHECK(image.read<uint32_t>() == Words{750, 7, 1});
    }
  });
}

TEST_CASE("a view outside its image is refused with the cause") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Image image(device, {.layers = 2});
    const VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image.handle(),
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                        .format = image.options().format,
                                        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 1, 2}};
    VkImageView view = VK_NULL_HANDLE;
    CHECK(vkCreateImageView(device.handle(), &info, nullptr, &view) == VK_ERROR_UNKNOWN);
    device.instance.expect_message("a view of 2 layers from number 1 is not in an image with 2");
  });
}

}  // namespace
}  // namespace scoria::driver_test
