// Images' formats and layouts, and the commands that move their texels.
#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "client/image.h"
#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

using Bytes = std::vector<uint8_t>;
using Floats = std::vector<float>;

constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageUsageFlags transfers = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
constexpr VkImageAspectFlags color = VK_IMAGE_ASPECT_COLOR_BIT;
constexpr Subresource stencil = {.aspect = VK_IMAGE_ASPECT_STENCIL_BIT};

Words counting(size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 1);
  return words;
}

Image blank(const Device& device, ImageOptions options) {
  options.usage = transfers;
  return {device, options};
}

template <typename Items>
Image holding(const Device& device, const ImageOptions& options, const Items& texels) {
  Image image = blank(device, options);
  image.upload(texels);
  return image;
}

template <typename Command, typename... Args>
void run(const Device& device, Command command, const Args&... args) {
  Commands commands(device);
  command(commands.handle(), args...);
  commands.run();
}

void copy(const Device& device, const Image& from, const Image& to, const VkImageCopy& region) {
  run(device, vkCmdCopyImage, from.handle(), general, to.handle(), general, 1, &region);
}

VkOffset3D far_corner(const Image& image) { return std::bit_cast<VkOffset3D>(image.extent()); }

// From between two corners of one image to the whole of another.
void blit(const Device& device, const Image& from, VkOffset3D first, VkOffset3D second, const Image& to,
          VkFilter filter, Subresource part = {}) {
  const VkImageBlit region = {from.layers(part), {first, second}, to.layers(part), {{}, far_corner(to)}};
  run(device, vkCmdBlitImage, from.handle(), general, to.handle(), general, 1, &region, filter);
}

TEST_CASE("formats have the features that their kind allows") {
  on_every_device([](TestDevice& device) {
    const auto properties = [&](VkFormat format) {
      VkFormatProperties result;
      vkGetPhysicalDeviceFormatProperties(device.physical_device(), format, &result);
      return result;
    };
    const auto has = [&](VkFormat format, VkFormatFeatureFlags feature) {
      return (properties(format).optimalTilingFeatures & feature) != 0;
    };
    CHECK(has(VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT));
    CHECK(has(VK_FORMAT_R32_UINT, VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT));
    CHECK(!has(VK_FORMAT_R32_UINT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT));
    CHECK(has(VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT));
    CHECK(properties(VK_FORMAT_D32_SFLOAT).bufferFeatures == 0);
    CHECK(has(VK_FORMAT_BC7_SRGB_BLOCK, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT));
    CHECK(!has(VK_FORMAT_BC7_SRGB_BLOCK, VK_FORMAT_FEATURE_BLIT_DST_BIT));
    CHECK((properties(VK_FORMAT_R8G8B8_USCALED).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) != 0);
    CHECK(!has(VK_FORMAT_ASTC_4x4_UNORM_BLOCK, ~0U));

    VkImageFormatProperties limits;
    const auto srgb_storage = [&](VkImageCreateFlags flags) {
      return vkGetPhysicalDeviceImageFormatProperties(device.physical_device(), VK_FORMAT_R8G8B8A8_SRGB,
                                                      VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
                                                      VK_IMAGE_USAGE_STORAGE_BIT, flags, &limits);
    };
    CHECK(srgb_storage(0) == (device.is_emulated() ? VK_ERROR_FORMAT_NOT_SUPPORTED : VK_SUCCESS));
    CHECK(srgb_storage(VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) == VK_SUCCESS);
    CHECK((limits.maxExtent.width >> (limits.maxMipLevels - 1)) == 1);
  });
}

TEST_CASE("the rows of a linear image lie apart inside its memory") {
  on_every_device([](TestDevice& device) {
    const Image image =
        blank(device, {.width = 13, .height = 5, .levels = 4, .layers = 3, .tiling = VK_IMAGE_TILING_LINEAR});
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(device.handle(), image.handle(), &requirements);
    std::vector<std::pair<VkDeviceSize, VkDeviceSize>> places;
    for (uint32_t i = 0; i < 4 * 3; ++i) {
      const VkImageSubresource part = {color, i / 3, i % 3};
      VkSubresourceLayout layout;
      vkGetImageSubresourceLayout(device.handle(), image.handle(), &part, &layout);
      const VkExtent3D extent = image.extent(i / 3);
      const VkDeviceSize row_bytes = 4 * VkDeviceSize{extent.width};
      CHECK(layout.size >= layout.rowPitch * (extent.height - 1) + row_bytes);
      CHECK(layout.offset + layout.size <= requirements.size);
      for (uint32_t y = 0; y < extent.height; ++y) places.emplace_back(layout.offset + y * layout.rowPitch, row_bytes);
    }
    std::ranges::sort(places);
    VkDeviceSize end = 0;
    for (const auto& [offset, size] : places) {
      CHECK(offset >= end);
      end = offset + size;
    }
  });
}

TEST_CASE("a large image keeps what was copied to each level and layer") {
  on_every_device([](TestDevice& device) {
    const Image image = blank(device, {.width = 512, .height = 201, .levels = 2, .layers = 3});
    const Words first = counting(size_t{512} * 201 * 3);
    const Words second(size_t{256} * 100 * 3, 7);
    image.upload(first);
    image.upload(second, {.level = 1});
    CHECK(image.read<uint32_t>() == first);
    CHECK(image.read<uint32_t>({.level = 1}) == second);
  });
}

TEST_CASE("a copy to a buffer follows its row length and height, and writes nothing between") {
  on_every_device([](TestDevice& device) {
    const Image image = holding(device, {.width = 3, .height = 3, .layers = 2}, counting(18));
    const Buffer buffer = device.zeroed_words(15);
    const VkBufferImageCopy region = {4, 3, 3, image.layers(), {1, 1, 0}, {2, 2, 1}};
    run(device, vkCmdCopyImageToBuffer, image.handle(), general, buffer.handle(), 1, &region);
    CHECK(words_of(buffer) == Words{0, 5, 6, 0, 8, 9, 0, 0, 0, 0, 14, 15, 0, 17, 18});
  });
}

TEST_CASE("layers are copied to depth slices") {
  on_every_device([](TestDevice& device) {
    const Image layers = holding(device, {.width = 2, .layers = 3}, counting(6));
    const Image volume = holding(device, {.width = 2, .depth = 3, .type = VK_IMAGE_TYPE_3D}, Words(6));
    copy(device, layers, volume, {{color, 0, 0, 2}, {1, 0, 0}, volume.layers(), {0, 0, 1}, {1, 1, 2}});
    CHECK(volume.read<uint32_t>() == Words{0, 0, 2, 0, 4, 0});
  });
}

TEST_CASE("compressed blocks, partial ones too, are copied to texels of their size") {
  on_every_device([](TestDevice& device) {
    const Image blocks =
        holding(device, {.format = VK_FORMAT_BC1_RGB_UNORM_BLOCK, .width = 6, .height = 5}, counting(8));
    const Image texels = blank(device, {.format = VK_FORMAT_R32G32_UINT, .height = 2});
    copy(device, blocks, texels, {blocks.layers(), {4, 0, 0}, texels.layers(), {}, {2, 5, 1}});
    CHECK(texels.read<uint32_t>() == Words{3, 4, 7, 8});
  });
}

TEST_CASE("depth and stencil are cleared, copied and blitted apart") {
  on_every_device([](TestDevice& device) {
    const ImageOptions options = {.format = VK_FORMAT_D32_SFLOAT_S8_UINT, .width = 2};
    const Image from = holding(device, options, Floats{0.25, 0.75});
    from.upload(Bytes{1, 2}, stencil);
    const Image to = blank(device, options);
    const VkClearDepthStencilValue value = {0.5, 0x109};
    const VkImageSubresourceRange everything = to.everything();
    run(device, vkCmdClearDepthStencilImage, to.handle(), general, &value, 1, &everything);
    copy(device, from, to, {from.layers(stencil), {}, to.layers(stencil), {1, 0, 0}, {1, 1, 1}});
    CHECK(to.read<float>() == Floats{0.5, 0.5});
    blit(device, from, {2, 0, 0}, {0, 1, 1}, to, VK_FILTER_NEAREST);
    CHECK(to.read<float>() == Floats{0.75, 0.25});
    CHECK(to.read<uint8_t>(stencil) == Bytes{9, 1});
  });
}

TEST_CASE("a clear fills rows of any length in the chosen levels and layers only") {
  on_every_device([](TestDevice& device) {
    for (const uint32_t width : {1, 7, 8, 9, 41}) {
      const Image image =
          blank(device, {.format = VK_FORMAT_R8G8_UINT, .width = width, .height = 2, .levels = 2, .layers = 2});
      const auto clear = [&](VkClearColorValue value, VkImageSubresourceRange range) {
        run(device, vkCmdClearColorImage, image.handle(), general, &value, 1, &range);
      };
      clear({.uint32 = {1, 2}}, image.everything());
      clear({.uint32 = {0x103, 4}}, {color, 0, 1, 1, VK_REMAINING_ARRAY_LAYERS});
      std::vector<uint16_t> expected(size_t{2} * width, 0x0201);
      expected.resize(size_t{4} * width, 0x0403);
      CHECK(image.read<uint16_t>() == expected);
      CHECK(image.read<uint16_t>({.level = 1}).back() == 0x0201);
    }
  });
}

TEST_CASE("a blit scales, mirrors and filters along each axis") {
  struct Case {
    int32_t first;
    int32_t second;
    VkFilter filter;
    Floats expected;
  };
  const Case cases[] = {
      {1, 3, VK_FILTER_LINEAR, {4, 8}},
      {4, 0, VK_FILTER_NEAREST, {16, 8, 4, 0}},
      {0, 2, VK_FILTER_NEAREST, {0, 0, 4, 4}},
      {0, 4, VK_FILTER_LINEAR, {2, 12}},
      {0, 4, VK_FILTER_LINEAR, {0, 1, 3, 5, 7, 10, 14, 16}},
      {3, 1, VK_FILTER_LINEAR, {10, 7, 5, 3}},
  };
  on_every_device([&](TestDevice& device) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto along = [&](int32_t place, int32_t elsewhere) {
        return VkOffset3D{axis == 0 ? place : elsewhere, axis == 1 ? place : elsewhere, axis == 2 ? place : elsewhere};
      };
      const auto line = [&](VkFormat format, size_t length) {
        const auto [x, y, z] = std::bit_cast<VkExtent3D>(along(static_cast<int32_t>(length), 1));
        return ImageOptions{.format = format, .width = x, .height = y, .depth = z, .type = VK_IMAGE_TYPE_3D};
      };
      const Image from = holding(device, line(VK_FORMAT_R32_SFLOAT, 4), Floats{0, 4, 8, 16});
      for (const Case& each : cases) {
        const Image to = blank(device, line(VK_FORMAT_R32_SFLOAT, each.expected.size()));
        blit(device, from, along(each.first, 0), along(each.second, 1), to, each.filter);
        CHECK(to.read<float>() == each.expected);
      }
    }
  });
}

TEST_CASE("a mip level is the mean of two by two texels, in linear light") {
  on_every_device([](TestDevice& device) {
    for (const VkFormat format : {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB}) {
      Words texels;
      for (int i = 0; i < 19; ++i) texels.insert(texels.end(), {0x10ff00ff, 0x20ff0000});
      texels.resize(2 * texels.size(), 0x40ff0000);
      const Image image = holding(device, {.format = format, .width = 38, .height = 2, .levels = 2}, texels);
      image.generate_mipmaps();
      CHECK(image.read<uint32_t>({.level = 1}) ==
            Words(19, format == VK_FORMAT_R8G8B8A8_SRGB ? 0x2cff0089 : 0x2cff0040));
    }
  });
}

TEST_CASE("mip levels are made from texels of every size") {
  on_every_device([](TestDevice& device) {
    const auto check = [&](VkFormat format, size_t channels, auto unit) {
      using Channels = std::vector<decltype(unit)>;
      Channels texels;
      for (const int multiple : {1, 3, 5, 7, 3, 5, 7, 9}) texels.insert(texels.end(), channels, multiple * unit);
      Channels expected(channels, 3 * unit);
      expected.resize(2 * channels, 7 * unit);
      const Image image = holding(device, {.format = format, .width = 4, .height = 2, .levels = 2}, texels);
      image.generate_mipmaps();
      CHECK(image.read<decltype(unit)>({.level = 1}) == expected);
    };
    check(VK_FORMAT_R8_UNORM, 1, uint8_t{20});
    check(VK_FORMAT_R8G8_SNORM, 2, int8_t{-10});
    check(VK_FORMAT_R16G16B16A16_UNORM, 4, uint16_t{7000});
    check(VK_FORMAT_R32G32B32A32_SFLOAT, 4, 0.5F);
  });
}

// The sums are those that SwiftShader and lavapipe give.
TEST_CASE("blits decode random BC6H and BC7 blocks of every mode") {
  struct Case {
    VkFormat from;
    VkFormat to;
    uint32_t checksum;
  };
  const Case cases[] = {
      {VK_FORMAT_BC7_UNORM_BLOCK, VK_FORMAT_R8G8B8A8_UNORM, 3199950757},
      {VK_FORMAT_BC6H_UFLOAT_BLOCK, VK_FORMAT_R16G16B16A16_SFLOAT, 4274699577},
      {VK_FORMAT_BC6H_SFLOAT_BLOCK, VK_FORMAT_R16G16B16A16_SFLOAT, 411824793},
  };
  on_every_device([&](TestDevice& device) {
    for (const Case& each : cases) {
      std::mt19937 random(each.from);
      Words blocks(size_t{4} * 64 * 64);
      for (uint32_t& word : blocks) word = random();
      for (size_t i = 0; each.from == VK_FORMAT_BC7_UNORM_BLOCK && i < blocks.size(); i += 4) {
        blocks[i] = (blocks[i] | 1) << random() % 8;
      }
      const Image from = holding(device, {.format = each.from, .width = 256, .height = 256}, blocks);
      const Image to = blank(device, {.format = each.to, .width = 256, .height = 256});
      blit(device, from, {}, far_corner(from), to, VK_FILTER_NEAREST);
      uint32_t checksum = 0;
      // A half float's zero may have either sign.
      for (const uint16_t part : to.read<uint16_t>()) checksum = checksum * 31 + (part == 0x8000 ? 0 : part);
      CHECK(checksum == each.checksum);
    }
  });
}

TEST_CASE("the same bits are decoded anew in each BPTC format") {
  on_every_device([](TestDevice& device) {
    const auto decoded = [&](VkFormat format) {
      const Words block = {0xf234'5663, 0x9abc'def0, 0x0fed'cba9, 0x8765'4321};
      const Image from = holding(device, {.format = format, .width = 4, .height = 4}, block);
      const Image to = blank(device, {.format = VK_FORMAT_R16G16B16A16_SFLOAT, .width = 4, .height = 4});
      blit(device, from, {}, far_corner(from), to, VK_FILTER_NEAREST);
      return to.read<uint16_t>();
    };
    const auto is_negative = [](uint16_t half) { return half > 0x8000; };
    CHECK(std::ranges::any_of(decoded(VK_FORMAT_BC6H_SFLOAT_BLOCK), is_negative));
    CHECK(std::ranges::none_of(decoded(VK_FORMAT_BC6H_UFLOAT_BLOCK), is_negative));
    // This block is of mode 0 in BC7, which has no alpha.
    CHECK(decoded(VK_FORMAT_BC7_UNORM_BLOCK)[3] == 0x3c00);
  });
}

TEST_CASE("a resolve writes its region from a copy of all the samples") {
  on_every_device([](TestDevice& device) {
    const ImageOptions options = {.width = 3, .samples = VK_SAMPLE_COUNT_4_BIT};
    const Image cleared = blank(device, options);
    const VkClearColorValue value = {.float32 = {1, 0, 0.2, 1}};
    const VkImageSubresourceRange everything = cleared.everything();
    run(device, vkCmdClearColorImage, cleared.handle(), general, &value, 1, &everything);
    const Image copied = blank(device, options);
    copy(device, cleared, copied, {cleared.layers(), {}, copied.layers(), {}, copied.extent()});
    const Image to = holding(device, {.width = 4}, Words(4));
    const VkImageResolve region = {copied.layers(), {1, 0, 0}, to.layers(), {1, 0, 0}, {2, 1, 1}};
    run(device, vkCmdResolveImage, copied.handle(), general, to.handle(), general, 1, &region);
    CHECK(to.read<uint32_t>() == Words{0, 0xff3300ff, 0xff3300ff, 0});
  });
}

TEST_CASE("a region outside its image or buffer is refused") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Image image = blank(device, {.width = 4, .height = 4});
    const Buffer buffer = device.zeroed_words(16);
    const auto check_refused = [&](const char* message, auto command, const auto&... args) {
      const Commands commands(device);
      command(commands.handle(), args...);
      CHECK(vkEndCommandBuffer(commands.handle()) != VK_SUCCESS);
      device.instance.expect_message(message);
    };
    const std::pair<VkBufferImageCopy, const char*> copies[] = {
        {{0, 0, 0, image.layers(), {1, 0, 0}, {4, 1, 1}}, "4x1x1 texels at (1, 0, 0) do not fit"},
        {{0, 0, 0, image.layers(), {0, -1, 0}, {1, 1, 1}}, "do not fit"},
        {{0, 0, 0, {color, 1, 0, 1}, {}, {1, 1, 1}}, "no level 1"},
        {{0, 0, 0, {color, 0, 1, 1}, {}, {1, 1, 1}}, "1 layers from 1"},
        {{0, 0, 0, image.layers(stencil), {}, {1, 1, 1}}, "no aspect"},
        {{0, 5, 0, image.layers(), {}, {4, 4, 1}}, "76 bytes at offset 0"},
        {{0, ~0U, 0, image.layers(), {}, {4, 4, 1}}, "4 GiB"},
    };
    for (const auto& [region, message] : copies) {
      check_refused(message, vkCmdCopyImageToBuffer, image.handle(), general, buffer.handle(), 1, &region);
    }
    const VkImageBlit region = {image.layers(), {{}, {1, 1, 1}}, image.layers(), {{5, 0, 0}, {2, 1, 1}}};
    check_refused("corner (5, 0, 0)", vkCmdBlitImage, image.handle(), general, image.handle(), general, 1, &region,
                  VK_FILTER_NEAREST);
  });
}

}  // namespace
}  // namespace scoria::driver_test
