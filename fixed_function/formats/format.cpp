#include "fixed_function/formats/format.h"

#include <algorithm>
#include <string_view>

#include "support/error.h"

namespace scoria::fixed_function {
namespace {

using enum Numeric;

// `layout` is as in the format's name, such as "R5G6B5". Its first channel is the lowest.
constexpr Format in_order(VkFormat id, std::string_view layout, Numeric numeric) {
  Format format = {.id = id, .numeric = numeric};
  uint8_t offset = 0;
  for (size_t i = 0; i < layout.size();) {
    const size_t channel = std::string_view("RGBA").find(layout[i++]);
    uint8_t bits = 0;
    while (i < layout.size() && layout[i] <= '9') bits = 10 * bits + (layout[i++] - '0');
    if (channel < format.channels.size()) format.channels[channel] = {offset, bits};
    offset += bits;
  }
  format.bytes = offset / 8;
  return format;
}

// The name of a packed format has the highest channel first.
constexpr Format packed(VkFormat id, std::string_view layout, Numeric numeric, Encoding encoding = Encoding::plain) {
  Format format = in_order(id, layout, numeric);
  for (Channel& channel : format.channels) {
    if (channel.bits != 0) channel.offset = 8 * format.bytes - channel.offset - channel.bits;
  }
  format.encoding = encoding;
  return format;
}

constexpr Format compressed(VkFormat id, Encoding encoding, uint8_t bytes, std::string_view decoded, Numeric numeric) {
  return {id, bytes, numeric, in_order(id, decoded, numeric).channels, encoding};
}

constexpr Format depth(Format format) {
  format.depth_plane = format.id;
  return format;
}

constexpr Format stencil(Format format) {
  format.stencil_plane = format.id;
  return format;
}

constexpr Format with_stencil(VkFormat id, VkFormat depth_plane, Numeric numeric) {
  return {.id = id, .numeric = numeric, .depth_plane = depth_plane, .stencil_plane = VK_FORMAT_S8_UINT};
}

// The six kinds of fixed-point format that a layout comes in.
#define FIXED_POINT(make, layout, suffix)                                                                             \
  make(VK_FORMAT_##layout##_UNORM##suffix, #layout, unorm), make(VK_FORMAT_##layout##_SNORM##suffix, #layout, snorm), \
      make(VK_FORMAT_##layout##_USCALED##suffix, #layout, uscaled),                                                   \
      make(VK_FORMAT_##layout##_SSCALED##suffix, #layout, sscaled),                                                   \
      make(VK_FORMAT_##layout##_UINT##suffix, #layout, Numeric::uint),                                                \
      make(VK_FORMAT_##layout##_SINT##suffix, #layout, sint)
#define CHANNELS_OF_8(layout) FIXED_POINT(in_order, layout, ), in_order(VK_FORMAT_##layout##_SRGB, #layout, srgb)
#define CHANNELS_OF_16(layout) FIXED_POINT(in_order, layout, ), in_order(VK_FORMAT_##layout##_SFLOAT, #layout, sfloat)
#define CHANNELS_OF_32(layout)                                                                                     \
  in_order(VK_FORMAT_##layout##_UINT, #layout, Numeric::uint), in_order(VK_FORMAT_##layout##_SINT, #layout, sint), \
      in_order(VK_FORMAT_##layout##_SFLOAT, #layout, sfloat)
#define PACKED_16(layout) packed(VK_FORMAT_##layout##_UNORM_PACK16, #layout, unorm)

constexpr Format formats[] = {
    PACKED_16(R4G4B4A4),
    PACKED_16(B4G4R4A4),
    PACKED_16(R5G6B5),
    PACKED_16(B5G6R5),
    PACKED_16(R5G5B5A1),
    PACKED_16(B5G5R5A1),
    PACKED_16(A1R5G5B5),
    CHANNELS_OF_8(R8),
    CHANNELS_OF_8(R8G8),
    CHANNELS_OF_8(R8G8B8),
    CHANNELS_OF_8(B8G8R8),
    CHANNELS_OF_8(R8G8B8A8),
    CHANNELS_OF_8(B8G8R8A8),
    FIXED_POINT(packed, A8B8G8R8, _PACK32),
    packed(VK_FORMAT_A8B8G8R8_SRGB_PACK32, "A8B8G8R8", srgb),
    FIXED_POINT(packed, A2R10G10B10, _PACK32),
    FIXED_POINT(packed, A2B10G10R10, _PACK32),
    CHANNELS_OF_16(R16),
    CHANNELS_OF_16(R16G16),
    CHANNELS_OF_16(R16G16B16),
    CHANNELS_OF_16(R16G16B16A16),
    CHANNELS_OF_32(R32),
    CHANNELS_OF_32(R32G32),
    CHANNELS_OF_32(R32G32B32),
    CHANNELS_OF_32(R32G32B32A32),
    packed(VK_FORMAT_B10G11R11_UFLOAT_PACK32, "B10G11R11", ufloat),
    packed(VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, "E5B9G9R9", ufloat, Encoding::shared_exponent),
    depth(in_order(VK_FORMAT_D16_UNORM, "R16", unorm)),
    depth(packed(VK_FORMAT_X8_D24_UNORM_PACK32, "X8R24", unorm)),
    depth(in_order(VK_FORMAT_D32_SFLOAT, "R32", sfloat)),
    stencil(in_order(VK_FORMAT_S8_UINT, "R8", Numeric::uint)),
    with_stencil(VK_FORMAT_D16_UNORM_S8_UINT, VK_FORMAT_D16_UNORM, unorm),
    with_stencil(VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_X8_D24_UNORM_PACK32, unorm),
    with_stencil(VK_FORMAT_D32_SFLOAT_S8_UINT, VK_FORMAT_D32_SFLOAT, sfloat),
    compressed(VK_FORMAT_BC1_RGB_UNORM_BLOCK, Encoding::bc1_rgb, 8, "R8G8B8", unorm),
    compressed(VK_FORMAT_BC1_RGB_SRGB_BLOCK, Encoding::bc1_rgb, 8, "R8G8B8", srgb),
    compressed(VK_FORMAT_BC1_RGBA_UNORM_BLOCK, Encoding::bc1_rgba, 8, "R8G8B8A8", unorm),
    compressed(VK_FORMAT_BC1_RGBA_SRGB_BLOCK, Encoding::bc1_rgba, 8, "R8G8B8A8", srgb),
    compressed(VK_FORMAT_BC2_UNORM_BLOCK, Encoding::bc2, 16, "R8G8B8A8", unorm),
    compressed(VK_FORMAT_BC2_SRGB_BLOCK, Encoding::bc2, 16, "R8G8B8A8", srgb),
    compressed(VK_FORMAT_BC3_UNORM_BLOCK, Encoding::bc3, 16, "R8G8B8A8", unorm),
    compressed(VK_FORMAT_BC3_SRGB_BLOCK, Encoding::bc3, 16, "R8G8B8A8", srgb),
    compressed(VK_FORMAT_BC4_UNORM_BLOCK, Encoding::bc4, 8, "R8", unorm),
    compressed(VK_FORMAT_BC4_SNORM_BLOCK, Encoding::bc4, 8, "R8", snorm),
    compressed(VK_FORMAT_BC5_UNORM_BLOCK, Encoding::bc5, 16, "R8G8", unorm),
    compressed(VK_FORMAT_BC5_SNORM_BLOCK, Encoding::bc5, 16, "R8G8", snorm),
    compressed(VK_FORMAT_BC6H_UFLOAT_BLOCK, Encoding::bc6h, 16, "R16G16B16", ufloat),
    compressed(VK_FORMAT_BC6H_SFLOAT_BLOCK, Encoding::bc6h, 16, "R16G16B16", sfloat),
    compressed(VK_FORMAT_BC7_UNORM_BLOCK, Encoding::bc7, 16, "R8G8B8A8", unorm),
    compressed(VK_FORMAT_BC7_SRGB_BLOCK, Encoding::bc7, 16, "R8G8B8A8", srgb),
    compressed(VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK, Encoding::etc2, 8, "R8G8B8", unorm),
    compressed(VK_FORMAT_ETC2_R8G8B8_SRGB_BLOCK, Encoding::etc2, 8, "R8G8B8", srgb),
    compressed(VK_FORMAT_ETC2_R8G8B8A1_UNORM_BLOCK, Encoding::etc2_punch_through, 8, "R8G8B8A8", unorm),
    compressed(VK_FORMAT_ETC2_R8G8B8A1_SRGB_BLOCK, Encoding::etc2_punch_through, 8, "R8G8B8A8", srgb),
    compressed(VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK, Encoding::etc2, 16, "R8G8B8A8", unorm),
    compressed(VK_FORMAT_ETC2_R8G8B8A8_SRGB_BLOCK, Encoding::etc2, 16, "R8G8B8A8", srgb),
    compressed(VK_FORMAT_EAC_R11_UNORM_BLOCK, Encoding::eac, 8, "R16", unorm),
    compressed(VK_FORMAT_EAC_R11_SNORM_BLOCK, Encoding::eac, 8, "R16", snorm),
    compressed(VK_FORMAT_EAC_R11G11_UNORM_BLOCK, Encoding::eac, 16, "R16G16", unorm),
    compressed(VK_FORMAT_EAC_R11G11_SNORM_BLOCK, Encoding::eac, 16, "R16G16", snorm),
    in_order(VK_FORMAT_R10X6_UNORM_PACK16, "X6R10", unorm),
    in_order(VK_FORMAT_R10X6G10X6_UNORM_2PACK16, "X6R10X6G10", unorm),
    in_order(VK_FORMAT_R10X6G10X6B10X6A10X6_UNORM_4PACK16, "X6R10X6G10X6B10X6A10", unorm),
    in_order(VK_FORMAT_R12X4_UNORM_PACK16, "X4R12", unorm),
    in_order(VK_FORMAT_R12X4G12X4_UNORM_2PACK16, "X4R12X4G12", unorm),
    in_order(VK_FORMAT_R12X4G12X4B12X4A12X4_UNORM_4PACK16, "X4R12X4G12X4B12X4A12", unorm),
    PACKED_16(A4R4G4B4),
    PACKED_16(A4B4G4R4),
};
static_assert(std::ranges::is_sorted(formats, {}, &Format::id));

}  // namespace

VkImageAspectFlags Format::aspects() const {
  if (is_color()) return VK_IMAGE_ASPECT_COLOR_BIT;
  return (has_depth() ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) | (has_stencil() ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

const Format& Format::plane(VkImageAspectFlagBits aspect) const {
  if (aspect == VK_IMAGE_ASPECT_COLOR_BIT && is_color()) return *this;
  if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT && has_depth()) return format_of(depth_plane);
  if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT && has_stencil()) return format_of(stencil_plane);
  fail(ErrorKind::invalid_input, "format {} has no aspect {:#x}", static_cast<int>(id), static_cast<unsigned>(aspect));
}

std::span<const Format> all_formats() { return formats; }

const Format* find_format(VkFormat id) {
  const Format* found = std::ranges::lower_bound(formats, id, {}, &Format::id);
  return found != std::end(formats) && found->id == id ? found : nullptr;
}

const Format& format_of(VkFormat id) {
  if (const Format* format = find_format(id)) return *format;
  fail(ErrorKind::unsupported, "format {} is not supported", static_cast<int>(id));
}

}  // namespace scoria::fixed_function
