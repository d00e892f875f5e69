// The words that are said to be ANV's came from version 25.0, through VK_EXT_descriptor_buffer.
#include <doctest/doctest.h>

#include <bit>

#include "backend_intel/device/image_layout.h"
#include "backend_intel/device/sampler_state.h"
#include "backend_intel/device/surface_formats.h"
#include "backend_intel/device/surface_state.h"
#include "fixed_function/formats/format.h"

namespace scoria::intel {
namespace {

std::byte* address() { return reinterpret_cast<std::byte*>(0x7f1234567800); }

template <typename Words>
Words masked(Words words, const Words& mask) {
  for (size_t i = 0; i < words.size(); ++i) words[i] &= mask[i];
  return words;
}

// What ANV chooses otherwise is left out: alignments, caching, the tail of levels and the auxiliary surface.
void check_against_anv(const SurfaceState& ours, const SurfaceState& anv, uint32_t dword_3 = ~0U,
                       uint32_t dword_7 = 0) {
  const SurfaceState mask = {0xfffc3000, 0x7fff, ~0U, dword_3, 0x1ffc0038, 0xff, ~0U, dword_7, ~0U, ~0U};
  CHECK(masked(ours, mask) == masked(anv, mask));
}

constexpr codegen::ImageShape mipmapped = {.extent = {129, 5, 1}, .levels = 4, .layers = 4, .block_bytes = 2};

codegen::ViewDescription inner_view() {
  return {
      .address = address(),
      .shape = mipmapped,
      .type = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
      .format = VK_FORMAT_B5G6R5_UNORM_PACK16,
      .swizzles = {VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_B, VK_COMPONENT_SWIZZLE_G},
      .first_level = 1,
      .level_count = 2,
      .first_layer = 1,
      .layer_count = 3};
}

TEST_CASE("surface states have the fields that ANV writes") {
  check_against_anv(encode_raw_buffer({address(), 3'000'000}),
                    {0x87fd4000, 0x4000000, 0x1b8d003f, 0x200000, 0, 0, 0, 0x10000, 0x34567800, 0x7f12});
  check_against_anv(encode_view({.address = address(),
                                 .shape = {.extent = {1200, 1, 1}, .block_bytes = 4},
                                 .format = VK_FORMAT_R16G16_SFLOAT}),
                    {0x83414000, 0x60000000, 0x9002f, 3, 0, 0, 0, 0x9410000, 0x34567800, 0x7f12});
  // Its rows are of another length.
  check_against_anv(encode_view(inner_view()),
                    {0x3401c03f, 0xe0000004, 0x40080, 0x40011f, 0x40000, 0x411, 0, 0xc650000, 0x34567800, 0x7f12},
                    0xffe00000, ~0U);
}

TEST_CASE("levels lie where ANV puts them, given its pitches") {
  const codegen::PlaneLayout plane = lay_out_image(mipmapped, {288, 16});
  CHECK(std::array{plane.levels[1].offset, plane.levels[2].offset, plane.levels[3].offset,
                   plane.levels[3].layer_pitch} == std::array<uint64_t, 4>{2304, 2432, 3584, 4608});
  CHECK(pitches_of(mipmapped).slice_rows == 16);
  CHECK(pitches_of(mipmapped).row_bytes == 320);
}

TEST_CASE("a narrow image's rows have room for levels 1 and 2 side by side") {
  CHECK(pitches_of({.extent = {4, 4, 1}, .levels = 3, .block_bytes = 16}).row_bytes == 128);
}

TEST_CASE("a surface state decodes to the view's own levels and layers") {
  const DecodedSurface surface = *decode_surface(encode_view(inner_view()));
  const codegen::DecodedView::Level& level = surface.view.levels[1];
  CHECK(surface.is_array);
  CHECK(surface.view.format == VK_FORMAT_B5G6R5_UNORM_PACK16);
  CHECK(surface.view.swizzles == inner_view().swizzles);
  CHECK(surface.view.level_count == 2);
  CHECK(level.address == address() + (16 + 8) * 320 + 128);
  CHECK(std::array{level.width, level.height, level.layers} == std::array{32U, 1U, 3U});
}

TEST_CASE("a raw buffer keeps any size, and a null surface is empty however it was written") {
  for (const uint32_t size : {1U, 130U, 1U << 21, UINT32_MAX}) {
    CHECK(decode_raw_buffer(encode_raw_buffer({address(), size}))->size == size);
  }
  for (const SurfaceState& null : {SurfaceState(), encode_null_surface(), encode_raw_buffer({address(), 0})}) {
    CHECK(decode_raw_buffer(null)->size == 0);
    CHECK_FALSE(decode_surface(null));
  }
  CHECK_FALSE(decode_raw_buffer(encode_view(inner_view())));
}

TEST_CASE("every format of an image decodes to one with the same bits") {
  for (const fixed_function::Format& format : fixed_function::all_formats()) {
    if (format.is_scaled() || format.is_padded() || !std::has_single_bit(format.bytes)) continue;
    INFO(format.id);
    const codegen::ImageShape shape = {.block_side = format.block_side(), .block_bytes = format.bytes};
    const codegen::DecodedView view =
        decode_surface(encode_view({.shape = shape, .type = VK_IMAGE_VIEW_TYPE_2D, .format = format.id}))->view;
    const fixed_function::Format& decoded = fixed_function::format_of(view.format);
    CHECK(find_surface_format(format.id)->bytes == format.bytes);
    CHECK(decoded.numeric == format.numeric);
    CHECK(decoded.encoding == format.encoding);
    CHECK(decoded.channels == format.channels);
    for (size_t i = 0; i < format.channels.size(); ++i) {
      if (format.channels[i].bits != 0) CHECK(view.swizzles[i] == codegen::no_swizzles[i]);
    }
  }
}

TEST_CASE("a sampler state has the fields that ANV writes, and decodes to its own state") {
  codegen::SamplerDescription state = {
      .min_filter = VK_FILTER_LINEAR,
      .mip_filter = VK_SAMPLER_MIPMAP_MODE_LINEAR,
      .address_modes = {VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE,
                        VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT},
      .comparison = VK_COMPARE_OP_GREATER,
      .lod_bias = -1.25,
      .min_lod = 0.5,
      .max_lod = VK_LOD_CLAMP_NONE,
      .anisotropy = 12,
      .border = {0, 0, 0, 1}};
  // Without the border's place, coarse pixels, the kind of anisotropy, and its use for magnifying.
  const SamplerState mask = {0x3ff1fffe, ~0U, 0x3f, ~0U};
  CHECK(masked(encode_sampler(state), mask) == masked(SamplerState{0x5034bd81, 0x80e000f, 0x48200, 0x2aa129}, mask));

  const codegen::SamplerDescription decoded = decode_sampler(encode_sampler(state));
  CHECK(decoded.address_modes == state.address_modes);
  CHECK(decoded.comparison == state.comparison);
  CHECK(decoded.border == state.border);
  CHECK(std::array{decoded.mag_filter, decoded.min_filter} == std::array{VK_FILTER_NEAREST, VK_FILTER_LINEAR});
  CHECK(std::array{decoded.lod_bias, decoded.min_lod, decoded.max_lod, decoded.anisotropy} ==
        std::array{-1.25F, 0.5F, 14.0F, 12.0F});
  state.border_slot = border_color_slots - 1;
  CHECK(decode_sampler(encode_sampler(state)).border_slot == state.border_slot);
}

TEST_CASE("a state that the device does not model is refused by name") {
  SurfaceState tiled = encode_view(inner_view());
  tiled[0] |= 3U << 12;
  CHECK_THROWS_WITH_AS(decode_surface(tiled), doctest::Contains("only linear"), Error);
  SurfaceState cramped = encode_view(inner_view());
  cramped[3] -= 64;
  CHECK_THROWS_WITH_AS(decode_surface(cramped), doctest::Contains("overlap"), Error);
  CHECK_THROWS_WITH_AS(decode_surface(encode_raw_buffer({address(), 4})), doctest::Contains("has no texels"), Error);
  CHECK_THROWS_WITH_AS(decode_sampler({0, 0, 0, 6}), "the sampler lacks this address mode", Error);
}

}  // namespace
}  // namespace scoria::intel
