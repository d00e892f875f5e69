// The fields have the hardware's names, from AMD's description of the gfx11 registers.
#include "backend_amd/device/descriptors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "backend_amd/device/image_formats.h"
#include "backend_amd/device/image_layout.h"
#include "codegen/descriptor_field.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

using codegen::Field;
using codegen::fixed_lod;
using codegen::real_lod;

// In buffers and images alike.
constexpr Field dst_sel(unsigned component) { return {3, 3 * component, 3}; }
constexpr std::string_view selections = "01??XYZW";

namespace buffer {
constexpr Field base_address = {0, 0, 48}, stride = {1, 16, 14}, swizzle_enable = {1, 30, 2}, num_records = {2, 0, 32},
                format = {3, 12, 6}, index_stride = {3, 21, 2}, oob_select = {3, 28, 2};
constexpr uint32_t checks_bytes = 3, swizzles_16_bytes = 3, strides_32_indices = 2;
}  // namespace buffer

namespace image {
constexpr Field base_address = {0, 0, 40}, max_mip = {1, 16, 4}, format = {1, 20, 8}, width = {1, 30, 14},
                height = {2, 14, 14}, base_level = {3, 12, 4}, last_level = {3, 16, 4}, sw_mode = {3, 20, 5},
                bc_swizzle = {3, 25, 3}, type = {3, 28, 4}, depth = {4, 0, 13}, base_array = {4, 16, 13};
// Only under Tiling::modelled. The hardware has the address of a tiled image's compression data there.
constexpr Field layer_pitch = {7, 0, 32};
constexpr uint32_t sw_linear = 0, sw_64kb_r_x = 27;
enum Type : uint8_t { d1 = 8, d2, d3, cube, d1_array, d2_array, d2_msaa, d2_msaa_array };
}  // namespace image

namespace sampler {
constexpr Field clamp(unsigned axis) { return {0, 3 * axis, 3}; }
constexpr Field max_aniso_ratio = {0, 9, 3}, depth_compare_func = {0, 12, 3}, force_unnormalized = {0, 15, 1},
                trunc_coord = {0, 27, 1}, filter_mode = {0, 29, 2}, min_lod = {1, 0, 12}, max_lod = {1, 12, 12},
                lod_bias = {2, 0, 14}, xy_mag_filter = {2, 20, 2}, xy_min_filter = {2, 22, 2}, mip_filter = {2, 26, 2},
                border_color_ptr = {3, 18, 12}, border_color_type = {3, 30, 2};
constexpr std::array<uint32_t, 5> clamps = {0, 1, 2, 6, 3};  // By VkSamplerAddressMode.
constexpr uint32_t anisotropic_filter = 2;
enum Border : uint8_t { transparent_black, opaque_black, opaque_white, from_table };
}  // namespace sampler

const ImageFormat& format_of(VkFormat id) {
  if (const ImageFormat* format = find_image_format(id)) return *format;
  fail(ErrorKind::unsupported, "gfx1100 has no format for Vulkan's {}", static_cast<int>(id));
}

void put_swizzles(std::span<uint32_t> words, const ImageFormat& format, const codegen::Swizzles& swizzles) {
  for (unsigned i = 0; i < swizzles.size(); ++i) {
    dst_sel(i).put(words, selections.find(codegen::channel_of(swizzles[i], format.channels)));
  }
}

BufferDescriptor encode_buffer(const std::byte* address, uint32_t stride, uint32_t records, const ImageFormat& format) {
  BufferDescriptor words = {};
  buffer::base_address.put(words, reinterpret_cast<uintptr_t>(address));
  buffer::stride.put(words, stride);
  buffer::num_records.put(words, records);
  buffer::format.put(words, format.code);
  put_swizzles(words, format, codegen::no_swizzles);
  return words;
}

image::Type type_of(VkImageViewType type, uint32_t samples) {
  switch (type) {
    case VK_IMAGE_VIEW_TYPE_1D: return image::d1;
    case VK_IMAGE_VIEW_TYPE_1D_ARRAY: return image::d1_array;
    case VK_IMAGE_VIEW_TYPE_2D: return samples > 1 ? image::d2_msaa : image::d2;
    case VK_IMAGE_VIEW_TYPE_2D_ARRAY: return samples > 1 ? image::d2_msaa_array : image::d2_array;
    case VK_IMAGE_VIEW_TYPE_3D: return image::d3;
    default: return image::cube;
  }
}

ImageDescriptor encode_image(codegen::ViewDescription view) {
  const ImageFormat& format = format_of(view.format);
  const codegen::ImageShape& shape = view.shape;
  const Tiling tiling = tiling_of(shape);
  const codegen::PlaneLayout plane = lay_out_image(shape, tiling);
  const uint64_t layer_pitch = plane.levels[0].layer_pitch;
  view.address += view.first_layer * layer_pitch;
  view.see_blocks_as_texels(plane);

  ImageDescriptor words = {};
  const image::Type type = type_of(*view.type, shape.samples);
  const uint32_t sample_bits = std::countr_zero(shape.samples);
  image::base_address.put(words, reinterpret_cast<uintptr_t>(view.address) / image_alignment);
  image::type.put(words, type);
  image::format.put(words, format.code);
  image::bc_swizzle.put(words, format.channel_order());
  put_swizzles(words, format, view.swizzles);
  image::width.put(words, shape.extent.width - 1);
  image::height.put(words, shape.extent.height - 1);
  image::depth.put(words, (type == image::d3 ? shape.extent.depth : view.layer_count) - 1);
  image::base_level.put(words, view.first_level);
  image::last_level.put(words, shape.samples > 1 ? sample_bits : view.first_level + view.level_count - 1);
  image::max_mip.put(words, shape.samples > 1 ? sample_bits : shape.levels - 1);
  if (tiling == Tiling::modelled) {
    image::sw_mode.put(words, image::sw_64kb_r_x);
    image::layer_pitch.put(words, layer_pitch / image_alignment);
  }
  return words;
}

std::array<uint32_t, 4> standard_border(uint32_t type, bool for_integers) {
  const uint32_t one = for_integers ? 1 : std::bit_cast<uint32_t>(1.0F);
  const uint32_t color = type == sampler::opaque_white ? one : 0;
  return {color, color, color, type == sampler::transparent_black ? 0 : one};
}

}  // namespace

BufferDescriptor encode_raw_buffer(codegen::MemoryRange range) {
  if (range.size == 0) return {};
  // Untyped accesses take any format but the invalid one.
  constexpr ImageFormat untyped = {.code = 22, .channels = "XYZW"};
  BufferDescriptor words = encode_buffer(range.address, 0, range.size, untyped);
  buffer::oob_select.put(words, buffer::checks_bytes);
  return words;
}

BufferDescriptor encode_attribute_ring(codegen::MemoryRange ring, uint32_t attributes) {
  BufferDescriptor words =
      encode_buffer(ring.address, 16 * attributes, ring.size, format_of(VK_FORMAT_R32G32B32A32_SFLOAT));
  buffer::swizzle_enable.put(words, buffer::swizzles_16_bytes);
  buffer::index_stride.put(words, buffer::strides_32_indices);
  return words;
}

bool is_buffer_format(VkFormat id) {
  const ImageFormat* format = find_image_format(id);
  return format && format->code <= bit_mask(buffer::format.bits);
}

ImageDescriptor encode_view(const codegen::ViewDescription& view) {
  if (view.type) return encode_image(view);
  if (!is_buffer_format(view.format)) {
    fail(ErrorKind::unsupported, "gfx1100 has no texel buffers of format {}", static_cast<int>(view.format));
  }
  ImageDescriptor words = {};
  std::ranges::copy(
      encode_buffer(view.address, view.shape.block_bytes, view.shape.extent.width, format_of(view.format)),
      words.begin());
  return words;
}

SamplerDescriptor encode_sampler(const codegen::SamplerDescription& state) {
  SamplerDescriptor words = {};
  for (unsigned axis = 0; axis < state.address_modes.size(); ++axis) {
    sampler::clamp(axis).put(words, sampler::clamps.at(state.address_modes[axis]));
  }
  const auto probes = static_cast<uint32_t>(std::fmin(std::fmax(state.anisotropy, 1), 16));
  const uint32_t anisotropic = probes > 1 ? sampler::anisotropic_filter : 0;
  sampler::max_aniso_ratio.put(words, std::bit_width(probes) - 1);
  sampler::depth_compare_func.put(words, state.comparison);
  sampler::force_unnormalized.put(words, state.unnormalized);
  sampler::trunc_coord.put(words, state.mag_filter == VK_FILTER_NEAREST && state.min_filter == VK_FILTER_NEAREST);
  sampler::filter_mode.put(words, state.reduction);
  sampler::min_lod.put(words, fixed_lod(state.min_lod, 0, 15));
  sampler::max_lod.put(words, fixed_lod(state.max_lod, 0, 15));
  sampler::lod_bias.put(words, fixed_lod(state.lod_bias, -32, 31));
  sampler::xy_mag_filter.put(words, state.mag_filter | anisotropic);
  sampler::xy_min_filter.put(words, state.min_filter | anisotropic);
  sampler::mip_filter.put(words, state.mip_filter + 1);
  const sampler::Border border = state.border_slot      ? sampler::from_table
                                 : state.border[0] != 0 ? sampler::opaque_white
                                 : state.border[3] != 0 ? sampler::opaque_black
                                                        : sampler::transparent_black;
  sampler::border_color_type.put(words, border);
  sampler::border_color_ptr.put(words, state.border_slot.value_or(0));
  return words;
}

std::optional<DecodedImage> decode_image(const ImageDescriptor& words) {
  const auto get = [&](Field field) { return static_cast<uint32_t>(field.of(words)); };
  const uint32_t type = get(image::type);
  if (type < image::d1) return std::nullopt;
  const ImageFormat* format = find_image_format(get(image::format), get(image::bc_swizzle));
  if (!format) fail(ErrorKind::unsupported, "the texture unit lacks image format {}", get(image::format));
  const uint32_t mode = get(image::sw_mode);
  if (mode != image::sw_linear && mode != image::sw_64kb_r_x) {
    fail(ErrorKind::unsupported, "the texture unit lacks swizzle mode {}", mode);
  }

  const bool has_samples = type >= image::d2_msaa;
  const uint32_t first_level = has_samples ? 0 : get(image::base_level);
  const uint32_t last_level = has_samples ? 0 : get(image::last_level);
  const uint32_t first_layer = type == image::d3 ? 0 : get(image::base_array);
  const codegen::ImageShape shape = {.extent = {get(image::width) + 1, get(image::height) + 1, 1},
                                     .levels = has_samples ? 1 : get(image::max_mip) + 1,
                                     .samples = has_samples ? 1U << get(image::last_level) : 1,
                                     .block_side = codegen::block_side_of(format->id),
                                     .block_bytes = format->bytes};
  if (first_level > last_level || last_level >= shape.levels || shape.levels > codegen::max_image_levels ||
      first_layer > get(image::depth)) {
    fail(ErrorKind::invalid_input, "the image's levels or layers are out of order");
  }
  const codegen::PlaneLayout plane = lay_out_image(shape, mode == image::sw_linear ? Tiling::linear : Tiling::modelled);
  const uint64_t layer_pitch = mode == image::sw_linear ? plane.size : image::layer_pitch.of(words) * image_alignment;
  const uint32_t layers = get(image::depth) + 1 - first_layer;
  if (plane.size > layer_pitch || layer_pitch * layers > UINT32_MAX) {
    fail(ErrorKind::invalid_input, "the image's layers overlap, or take more than 4 GiB");
  }

  DecodedImage decoded = {
      .view = {.format = format->id, .samples = shape.samples, .level_count = last_level - first_level + 1},
      .has_integers = format->has_integers};
  for (unsigned i = 0; i < 4; ++i)
    decoded.view.swizzles[i] = codegen::swizzle_of(selections[get(dst_sel(i))], format->channels);
  const uint64_t start = image::base_address.of(words) * image_alignment + first_layer * layer_pitch;
  for (uint32_t i = first_level; i <= last_level; ++i) {
    decoded.view.levels[i - first_level] = {.address = reinterpret_cast<std::byte*>(start + plane.levels[i].offset),
                                            .width = level_size(shape.extent.width, i),
                                            .height = level_size(shape.extent.height, i),
                                            .layers = type == image::d3 ? level_size(layers, i) : layers,
                                            .row_pitch = static_cast<uint32_t>(plane.levels[i].row_pitch),
                                            .sample_pitch = static_cast<uint32_t>(plane.levels[i].sample_pitch),
                                            .layer_pitch = static_cast<uint32_t>(layer_pitch)};
  }
  return decoded;
}

codegen::SamplerDescription decode_sampler(const SamplerDescriptor& words, bool for_integers) {
  const auto get = [&](Field field) { return static_cast<uint32_t>(field.of(words)); };
  if (get(sampler::filter_mode) > VK_SAMPLER_REDUCTION_MODE_MAX) {
    fail(ErrorKind::invalid_input, "the sampler's filter mode is reserved");
  }
  const bool has_mipmaps = get(sampler::mip_filter) != 0;
  const bool is_anisotropic = (get(sampler::xy_min_filter) & sampler::anisotropic_filter) != 0;
  codegen::SamplerDescription state = {
      .mag_filter = static_cast<VkFilter>(get(sampler::xy_mag_filter) & 1),
      .min_filter = static_cast<VkFilter>(get(sampler::xy_min_filter) & 1),
      .mip_filter = get(sampler::mip_filter) > 1 ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .reduction = static_cast<VkSamplerReductionMode>(get(sampler::filter_mode)),
      .comparison = static_cast<VkCompareOp>(get(sampler::depth_compare_func)),
      .unnormalized = get(sampler::force_unnormalized) != 0,
      .lod_bias = real_lod(sign_extend(get(sampler::lod_bias), sampler::lod_bias.bits)),
      .min_lod = has_mipmaps ? real_lod(get(sampler::min_lod)) : 0,
      .max_lod = has_mipmaps ? real_lod(get(sampler::max_lod)) : codegen::first_level_only,
      .anisotropy = is_anisotropic ? static_cast<float>(1U << get(sampler::max_aniso_ratio)) : 1,
      .border = standard_border(get(sampler::border_color_type), for_integers)};
  if (get(sampler::border_color_type) == sampler::from_table) state.border_slot = get(sampler::border_color_ptr);
  for (unsigned axis = 0; axis < state.address_modes.size(); ++axis) {
    const uint32_t clamp = get(sampler::clamp(axis));
    const auto found = std::ranges::find(sampler::clamps, clamp);
    if (found == sampler::clamps.end()) fail(ErrorKind::unsupported, "the texture unit lacks clamp mode {}", clamp);
    state.address_modes[axis] = static_cast<VkSamplerAddressMode>(found - sampler::clamps.begin());
  }
  return state;
}

}  // namespace scoria::amd
