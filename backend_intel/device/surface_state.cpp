// The fields have the hardware's names.
#include "backend_intel/device/surface_state.h"

#include <bit>

#include "backend_intel/device/image_layout.h"
#include "backend_intel/device/surface_formats.h"
#include "codegen/descriptor_field.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

using codegen::Field;
using codegen::level_size;
using ir::ImageDimension;

constexpr Field cube_face_enables = {0, 0, 6}, tile_mode = {0, 12, 2}, horizontal_alignment = {0, 14, 2},
                vertical_alignment = {0, 16, 2}, surface_format = {0, 18, 10}, surface_array = {0, 28, 1},
                surface_type = {0, 29, 3}, qpitch = {1, 0, 15}, width = {2, 0, 14}, height = {2, 16, 14},
                surface_pitch = {3, 0, 18}, depth = {3, 21, 11}, multisamples = {4, 3, 3}, view_extent = {4, 7, 11},
                minimum_array_element = {4, 18, 11}, mip_count = {5, 0, 4}, surface_min_lod = {5, 4, 4},
                mip_tail_start = {5, 8, 4}, auxiliary_mode = {6, 0, 3}, base_address = {8, 0, 64};
constexpr Field channel_select(unsigned component) { return {7, 25 - 3 * component, 3}; }
// The hardware reserves this bit. It lets stores and border colours follow a format whose red and blue are swapped.
constexpr Field swapped_format = {1, 16, 1};

constexpr std::string_view selections = "01??RGBA";
constexpr uint32_t raw_format = 511, align_4 = 1, no_mip_tail = 15, cube_faces = 6;
// The first five have the numbers of ir::ImageDimension.
enum Type : uint8_t { d1, d2, d3, cube, buffer, null = 7 };
static_assert(cube == static_cast<int>(ImageDimension::cube) && buffer == static_cast<int>(ImageDimension::buffer));

const SurfaceFormat& format_of(VkFormat id) {
  if (const SurfaceFormat* format = find_surface_format(id)) return *format;
  fail(ErrorKind::unsupported, "Xe-LP has no format for Vulkan's {}", static_cast<int>(id));
}

SurfaceState start(Type type, const SurfaceFormat& format, const std::byte* address, uint32_t pitch,
                   const codegen::Swizzles& swizzles = codegen::no_swizzles) {
  SurfaceState words = {};
  surface_type.put(words, type);
  surface_format.put(words, format.code);
  swapped_format.put(words, format.is_swapped());
  horizontal_alignment.put(words, align_4);
  vertical_alignment.put(words, align_4);
  surface_pitch.put(words, pitch - 1);
  base_address.put(words, reinterpret_cast<uintptr_t>(address));
  for (unsigned i = 0; i < swizzles.size(); ++i) {
    channel_select(i).put(words, selections.find(codegen::channel_of(swizzles[i], format.channels)));
  }
  return words;
}

// The number of the last element is spread over the three sizes.
SurfaceState encode_buffer(const std::byte* address, uint32_t elements, const SurfaceFormat& format) {
  if (elements == 0) return encode_null_surface();
  SurfaceState words = start(buffer, format, address, format.bytes);
  const uint32_t last = elements - 1;
  width.put(words, last & bit_mask(7));
  height.put(words, last >> 7);
  depth.put(words, last >> 21);
  return words;
}

uint64_t buffer_elements(const SurfaceState& words) {
  return (width.of(words) | height.of(words) << 7 | depth.of(words) << 21) + 1;
}

Type type_of(VkImageViewType type) {
  switch (type) {
    case VK_IMAGE_VIEW_TYPE_1D:
    case VK_IMAGE_VIEW_TYPE_1D_ARRAY: return d1;
    case VK_IMAGE_VIEW_TYPE_2D:
    case VK_IMAGE_VIEW_TYPE_2D_ARRAY: return d2;
    case VK_IMAGE_VIEW_TYPE_3D: return d3;
    default: return cube;
  }
}

SurfaceState encode_image(codegen::ViewDescription view) {
  const codegen::ImageShape& shape = view.shape;
  const Pitches pitches = pitches_of(shape);
  view.see_blocks_as_texels(lay_out_image(shape, pitches));

  const Type type = type_of(*view.type);
  SurfaceState words = start(type, format_of(view.format), view.address, pitches.row_bytes, view.swizzles);
  const uint32_t last_slice =
      (type == d3 ? shape.extent.depth : view.layer_count / (type == cube ? cube_faces : 1)) - 1;
  surface_array.put(words, *view.type >= VK_IMAGE_VIEW_TYPE_1D_ARRAY);
  cube_face_enables.put(words, type == cube ? bit_mask(cube_faces) : 0);
  qpitch.put(words, pitches.slice_rows / level_alignment);
  width.put(words, shape.extent.width - 1);
  height.put(words, shape.extent.height - 1);
  depth.put(words, last_slice);
  view_extent.put(words, last_slice);
  minimum_array_element.put(words, view.first_layer);
  multisamples.put(words, std::countr_zero(shape.samples));
  surface_min_lod.put(words, view.first_level);
  mip_count.put(words, view.level_count - 1);
  mip_tail_start.put(words, no_mip_tail);
  return words;
}

bool is_null(const SurfaceState& words) { return words[0] == 0 || surface_type.of(words) == null; }

void decode_texel_buffer(const SurfaceState& words, const SurfaceFormat& format, codegen::DecodedView& view) {
  const uint64_t elements = buffer_elements(words);
  if (surface_pitch.of(words) + 1 != format.bytes || elements * format.bytes > UINT32_MAX) {
    fail(ErrorKind::unsupported, "the buffer's texels are apart, or take more than 4 GiB");
  }
  view.levels[0] = {.address = reinterpret_cast<std::byte*>(base_address.of(words)),
                    .width = static_cast<uint32_t>(elements),
                    .height = 1,
                    .layers = 1};
}

void decode_image(const SurfaceState& words, const SurfaceFormat& format, codegen::DecodedView& view) {
  const auto get = [&](Field field) { return static_cast<uint32_t>(field.of(words)); };
  if (get(tile_mode) != 0 || get(auxiliary_mode) != 0 || get(horizontal_alignment) != align_4 ||
      get(vertical_alignment) != align_4) {
    fail(ErrorKind::unsupported, "the device has only linear, uncompressed surfaces that are aligned to 4");
  }
  const uint32_t type = get(surface_type);
  const uint32_t first_level = get(surface_min_lod);
  const uint32_t layers = (get(depth) + 1) * (type == cube ? cube_faces : 1);
  view.level_count = get(mip_count) + 1;
  view.samples = 1U << get(multisamples);
  const codegen::ImageShape shape = {.extent = {get(width) + 1, get(height) + 1, 1},
                                     .levels = first_level + view.level_count,
                                     .layers = layers,
                                     .samples = view.samples,
                                     .block_side = codegen::block_side_of(format.id),
                                     .block_bytes = format.bytes};
  if (shape.levels > codegen::max_image_levels) fail(ErrorKind::invalid_input, "the surface has too many levels");
  const Pitches pitches = {get(surface_pitch) + 1, get(qpitch) * level_alignment};
  const Pitches least = pitches_of(shape);
  const codegen::PlaneLayout plane = lay_out_image(shape, pitches);
  if (pitches.row_bytes < least.row_bytes || pitches.slice_rows < least.slice_rows || plane.size > UINT32_MAX) {
    fail(ErrorKind::invalid_input, "the surface's rows or layers overlap, or take more than 4 GiB");
  }
  for (uint32_t i = first_level; i < shape.levels; ++i) {
    const codegen::LevelLayout& level = plane.levels[i];
    const uint64_t address = base_address.of(words) + get(minimum_array_element) * level.layer_pitch + level.offset;
    view.levels[i - first_level] = {.address = reinterpret_cast<std::byte*>(address),
                                    .width = level_size(shape.extent.width, i),
                                    .height = level_size(shape.extent.height, i),
                                    .layers = type == d3 ? level_size(layers, i) : layers,
                                    .row_pitch = pitches.row_bytes,
                                    .sample_pitch = static_cast<uint32_t>(level.sample_pitch),
                                    .layer_pitch = static_cast<uint32_t>(level.layer_pitch)};
  }
}

}  // namespace

SurfaceState encode_null_surface() { return start(null, format_of(VK_FORMAT_R32_UINT), nullptr, 1); }

SurfaceState encode_raw_buffer(codegen::MemoryRange range) {
  return encode_buffer(range.address, range.size, {.code = raw_format, .bytes = 1});
}

SurfaceState encode_view(const codegen::ViewDescription& view) {
  return view.type ? encode_image(view) : encode_buffer(view.address, view.shape.extent.width, format_of(view.format));
}

std::optional<codegen::AddressRange> decode_raw_buffer(const SurfaceState& words) {
  if (is_null(words)) return codegen::AddressRange();
  if (surface_type.of(words) != buffer || surface_format.of(words) != raw_format) return std::nullopt;
  return codegen::AddressRange{base_address.of(words), buffer_elements(words)};
}

std::optional<DecodedSurface> decode_surface(const SurfaceState& words) {
  if (is_null(words)) return std::nullopt;
  const uint64_t type = surface_type.of(words);
  const SurfaceFormat* format = find_surface_format(surface_format.of(words), swapped_format.of(words) != 0);
  if (!format || type > buffer) {
    fail(ErrorKind::invalid_input, "a surface of type {} and format {} has no texels", type, surface_format.of(words));
  }
  DecodedSurface decoded = {{.format = format->id}, static_cast<ImageDimension>(type), surface_array.of(words) != 0};
  for (unsigned i = 0; i < decoded.view.swizzles.size(); ++i) {
    decoded.view.swizzles[i] = codegen::swizzle_of(selections[channel_select(i).of(words)], format->channels);
  }
  (type == buffer ? decode_texel_buffer : decode_image)(words, *format, decoded.view);
  return decoded;
}

}  // namespace scoria::intel
