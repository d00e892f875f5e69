#include "backend_amd/device/descriptors.h"

#include <doctest/doctest.h>

#include "backend_amd/device/image_formats.h"
#include "backend_amd/device/image_layout.h"
#include "fixed_function/formats/format.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

using codegen::ImageShape;

std::byte* address() { return reinterpret_cast<std::byte*>(0x7f1234567800); }

codegen::SamplerDescription nearest_sampler() {
  return {.address_modes = {VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE,
                            VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT},
          .comparison = VK_COMPARE_OP_GREATER,
          .lod_bias = -1.25,
          .min_lod = 0.5,
          .max_lod = VK_LOD_CLAMP_NONE,
          .border = {1, 1, 1, 1}};
}

// RADV 25.0 gave these words through VK_EXT_descriptor_buffer.
TEST_CASE("buffer, texel buffer and sampler descriptors have the bytes that RADV writes") {
  CHECK(encode_raw_buffer({address(), 480}) == BufferDescriptor{0x34567800, 0x7f12, 0x1e0, 0x30016fac});
  CHECK(encode_view({.address = address(),
                     .shape = {.extent = {120, 1, 1}, .block_bytes = 4},
                     .format = VK_FORMAT_R16G16_SFLOAT}) == ImageDescriptor{0x34567800, 0x47f12, 0x78, 0x1d22c});
  CHECK(encode_sampler(nearest_sampler()) == SamplerDescriptor{0x0800405e, 0x00f00080, 0x04003ec0, 0x80000000});
}

TEST_CASE("a sampler decodes to its own state, with a standard border in the image's kind of number") {
  codegen::SamplerDescription state = nearest_sampler();
  state.min_filter = VK_FILTER_LINEAR;
  state.anisotropy = 12;
  const codegen::SamplerDescription decoded = decode_sampler(encode_sampler(state), false);
  CHECK(decoded.address_modes == state.address_modes);
  CHECK(decoded.mag_filter == VK_FILTER_NEAREST);
  CHECK(decoded.min_filter == VK_FILTER_LINEAR);
  CHECK(std::array{decoded.lod_bias, decoded.min_lod, decoded.max_lod, decoded.anisotropy} ==
        std::array{-1.25F, 0.5F, 15.0F, 8.0F});
  CHECK(decoded.border[0] == 0x3f800000);
  CHECK(decode_sampler(encode_sampler(state), true).border[0] == 1);
  state.border_slot = border_color_slots - 1;
  CHECK(decode_sampler(encode_sampler(state), false).border_slot == state.border_slot);
}

TEST_CASE("a linear image has its smallest level first, and rounds each level's room up") {
  const codegen::PlaneLayout plane =
      lay_out_image({.extent = {129, 5, 1}, .levels = 3, .layers = 2, .block_bytes = 4}, Tiling::linear);
  // The levels have room for 33 x 2, 65 x 3 and 129 x 5 texels.
  CHECK(std::array{plane.levels[2].row_pitch, plane.levels[1].row_pitch, plane.levels[0].row_pitch} ==
        std::array<uint64_t, 3>{256, 512, 768});
  CHECK(std::array{plane.levels[2].offset, plane.levels[1].offset, plane.levels[0].offset} ==
        std::array<uint64_t, 3>{0, 512, 2048});
  CHECK(plane.levels[1].layer_pitch == 5888);
  CHECK(plane.size == 2 * 5888);
}

TEST_CASE("the row below an attachment's odd last one belongs to no level or layer") {
  for (const uint32_t levels : {1, 2}) {
    for (const uint32_t layers : {1, 2}) {
      const ImageShape shape = {
          .extent = {8, 3, 1}, .levels = levels, .layers = layers, .block_bytes = 4, .is_attachment = true};
      const codegen::PlaneLayout plane = lay_out_image(shape, tiling_of(shape));
      CHECK(plane.size == layers * (levels == 1 ? 4 : 4 + 2) * 256);
    }
  }
}

TEST_CASE("an image descriptor has the hardware's fields, and decodes to the view's own levels and layers") {
  const ImageShape shape = {.extent = {129, 5, 1}, .levels = 3, .layers = 4, .block_bytes = 4};
  const ImageDescriptor words = encode_view(
      {.address = address(),
       .shape = shape,
       .type = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
       .format = VK_FORMAT_B8G8R8A8_UNORM,
       .swizzles = {VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_B, VK_COMPONENT_SWIZZLE_G},
       .first_level = 1,
       .level_count = 2,
       .first_layer = 1,
       .layer_count = 3});
  CHECK(words == ImageDescriptor{0x12345678 + 5888 / 256, 0x02a2007f, 0x00010020, 0xd8021b0e, 2});

  const codegen::DecodedView view = decode_image(words)->view;
  CHECK(view.format == VK_FORMAT_B8G8R8A8_UNORM);
  CHECK(view.swizzles[3] == VK_COMPONENT_SWIZZLE_G);
  CHECK(view.level_count == 2);
  CHECK(view.levels[0].address == address() + 5888 + 512);
  CHECK(std::array{view.levels[0].width, view.levels[0].height, view.levels[0].layers} == std::array{64U, 2U, 3U});
  CHECK_FALSE(decode_image({}));
}

TEST_CASE("every format of an image decodes to one with the same bits") {
  for (const fixed_function::Format& format : fixed_function::all_formats()) {
    if (format.is_scaled() || format.is_padded() || format.is_etc() || !std::has_single_bit(format.bytes)) continue;
    INFO(format.id);
    const ImageShape shape = {.block_side = format.block_side(), .block_bytes = format.bytes};
    const std::optional<DecodedImage> image =
        decode_image(encode_view({.shape = shape, .type = VK_IMAGE_VIEW_TYPE_2D, .format = format.id}));
    const fixed_function::Format& decoded = fixed_function::format_of(image->view.format);
    CHECK(find_image_format(format.id)->bytes == format.bytes);
    CHECK(image->has_integers == format.is_integer());
    CHECK(decoded.numeric == format.numeric);
    for (size_t i = 0; i < format.channels.size(); ++i) {
      const bool is_present = format.channels[i].bits != 0;
      const VkComponentSwizzle constant = i == 3 ? VK_COMPONENT_SWIZZLE_ONE : VK_COMPONENT_SWIZZLE_ZERO;
      CHECK(image->view.swizzles[i] == (is_present ? codegen::no_swizzles[i] : constant));
      if (is_present) CHECK(decoded.channels[i] == format.channels[i]);
    }
  }
}

TEST_CASE("a descriptor that the texture unit does not model is refused by name") {
  ImageDescriptor words =
      encode_view({.shape = {.block_bytes = 1}, .type = VK_IMAGE_VIEW_TYPE_2D, .format = VK_FORMAT_R8_UINT});
  words[3] |= 9U << 20;
  CHECK_THROWS_WITH_AS(decode_image(words), "the texture unit lacks swizzle mode 9", Error);
  CHECK_THROWS_WITH_AS(decode_sampler({4}, false), "the texture unit lacks clamp mode 4", Error);
}

}  // namespace
}  // namespace scoria::amd
