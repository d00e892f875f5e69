#include "backend_amd/device/image_formats.h"

#include <algorithm>

namespace scoria::amd {
namespace {

// The hardware numbers each layout's formats in this order, with two scaled ones after the first two.
#define NORMALIZED(layout, suffix, code, bytes, channels)           \
  {VK_FORMAT_##layout##_UNORM##suffix, code, bytes, channels}, {    \
    VK_FORMAT_##layout##_SNORM##suffix, (code) + 1, bytes, channels \
  }
#define INTEGER(layout, suffix, code, bytes, channels)                   \
  {VK_FORMAT_##layout##_UINT##suffix, code, bytes, channels, true}, {    \
    VK_FORMAT_##layout##_SINT##suffix, (code) + 1, bytes, channels, true \
  }
#define FIXED_POINT(layout, suffix, code, bytes, channels) \
  NORMALIZED(layout, suffix, code, bytes, channels), INTEGER(layout, suffix, (code) + 4, bytes, channels)
#define OF_16_BITS(layout, code, bytes, channels) \
  FIXED_POINT(layout, , code, bytes, channels), { VK_FORMAT_##layout##_SFLOAT, (code) + 6, bytes, channels }
#define OF_32_BITS(layout, code, bytes, channels) \
  INTEGER(layout, , code, bytes, channels), { VK_FORMAT_##layout##_SFLOAT, (code) + 2, bytes, channels }

// Of those with one code and one order of channels, the first is what a descriptor decodes to.
constexpr ImageFormat formats[] = {
    FIXED_POINT(R8, , 1, 1, "X001"),
    OF_16_BITS(R16, 7, 2, "X001"),
    FIXED_POINT(R8G8, , 14, 2, "XY01"),
    OF_32_BITS(R32, 20, 4, "X001"),
    OF_16_BITS(R16G16, 23, 4, "XY01"),
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 30, 4, "XYZ1"},
    FIXED_POINT(A2B10G10R10, _PACK32, 36, 4, "XYZW"),
    FIXED_POINT(A2R10G10B10, _PACK32, 36, 4, "ZYXW"),
    FIXED_POINT(R8G8B8A8, , 42, 4, "XYZW"),
    FIXED_POINT(A8B8G8R8, _PACK32, 42, 4, "XYZW"),
    FIXED_POINT(B8G8R8A8, , 42, 4, "ZYXW"),
    OF_32_BITS(R32G32, 48, 8, "XY01"),
    OF_16_BITS(R16G16B16A16, 51, 8, "XYZW"),
    OF_32_BITS(R32G32B32, 58, 12, "XYZ1"),
    OF_32_BITS(R32G32B32A32, 61, 16, "XYZW"),
    {VK_FORMAT_R8_SRGB, 64, 1, "X001"},
    {VK_FORMAT_R8G8_SRGB, 65, 2, "XY01"},
    {VK_FORMAT_R8G8B8A8_SRGB, 66, 4, "XYZW"},
    {VK_FORMAT_A8B8G8R8_SRGB_PACK32, 66, 4, "XYZW"},
    {VK_FORMAT_B8G8R8A8_SRGB, 66, 4, "ZYXW"},
    {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 67, 4, "XYZ1"},
    {VK_FORMAT_B5G6R5_UNORM_PACK16, 68, 2, "XYZ1"},
    {VK_FORMAT_R5G6B5_UNORM_PACK16, 68, 2, "ZYX1"},
    {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 69, 2, "ZYXW"},
    {VK_FORMAT_R5G5B5A1_UNORM_PACK16, 70, 2, "WZYX"},
    {VK_FORMAT_B5G5R5A1_UNORM_PACK16, 70, 2, "YZWX"},
    {VK_FORMAT_A4B4G4R4_UNORM_PACK16, 71, 2, "XYZW"},
    {VK_FORMAT_A4R4G4B4_UNORM_PACK16, 71, 2, "ZYXW"},
    {VK_FORMAT_R4G4B4A4_UNORM_PACK16, 71, 2, "WZYX"},
    {VK_FORMAT_B4G4R4A4_UNORM_PACK16, 71, 2, "YZWX"},
    // The hardware takes the padding of these for low bits.
    {VK_FORMAT_R10X6_UNORM_PACK16, 7, 2, "X001"},
    {VK_FORMAT_R10X6G10X6_UNORM_2PACK16, 23, 4, "XY01"},
    {VK_FORMAT_R10X6G10X6B10X6A10X6_UNORM_4PACK16, 51, 8, "XYZW"},
    {VK_FORMAT_R12X4_UNORM_PACK16, 7, 2, "X001"},
    {VK_FORMAT_R12X4G12X4_UNORM_2PACK16, 23, 4, "XY01"},
    {VK_FORMAT_R12X4G12X4B12X4A12X4_UNORM_4PACK16, 51, 8, "XYZW"},

    {VK_FORMAT_D16_UNORM, 7, 2, "X001"},
    {VK_FORMAT_X8_D24_UNORM_PACK32, 76, 4, "X001"},
    {VK_FORMAT_D32_SFLOAT, 22, 4, "X001"},
    {VK_FORMAT_S8_UINT, 5, 1, "X001", true},
    {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, 109, 8, "XYZW"},
    {VK_FORMAT_BC1_RGB_UNORM_BLOCK, 109, 8, "XYZ1"},
    {VK_FORMAT_BC1_RGBA_SRGB_BLOCK, 110, 8, "XYZW"},
    {VK_FORMAT_BC1_RGB_SRGB_BLOCK, 110, 8, "XYZ1"},
    {VK_FORMAT_BC2_UNORM_BLOCK, 111, 16, "XYZW"},
    {VK_FORMAT_BC2_SRGB_BLOCK, 112, 16, "XYZW"},
    {VK_FORMAT_BC3_UNORM_BLOCK, 113, 16, "XYZW"},
    {VK_FORMAT_BC3_SRGB_BLOCK, 114, 16, "XYZW"},
    {VK_FORMAT_BC4_UNORM_BLOCK, 115, 8, "X001"},
    {VK_FORMAT_BC4_SNORM_BLOCK, 116, 8, "X001"},
    {VK_FORMAT_BC5_UNORM_BLOCK, 117, 16, "XY01"},
    {VK_FORMAT_BC5_SNORM_BLOCK, 118, 16, "XY01"},
    {VK_FORMAT_BC6H_UFLOAT_BLOCK, 119, 16, "XYZ1"},
    {VK_FORMAT_BC6H_SFLOAT_BLOCK, 120, 16, "XYZ1"},
    {VK_FORMAT_BC7_UNORM_BLOCK, 121, 16, "XYZW"},
    {VK_FORMAT_BC7_SRGB_BLOCK, 122, 16, "XYZW"},
};

template <typename Matches>
const ImageFormat* find(Matches matches) {
  const ImageFormat* found = std::ranges::find_if(formats, matches);
  return found == std::end(formats) ? nullptr : found;
}

}  // namespace

// The hardware's names say which of the border's components goes to each of its channels.
uint32_t ImageFormat::channel_order() const {
  constexpr uint32_t xyzw = 0, wzyx = 2, wxyz = 3, zyxw = 4;
  switch (channels[0]) {
    case 'W': return wzyx;
    case 'Y': return wxyz;
    case 'Z': return zyxw;
    default: return xyzw;
  }
}

const ImageFormat* find_image_format(VkFormat id) {
  return find([&](const ImageFormat& format) { return format.id == id; });
}

const ImageFormat* find_image_format(uint32_t code, uint32_t channel_order) {
  return find(
      [&](const ImageFormat& format) { return format.code == code && format.channel_order() == channel_order; });
}

}  // namespace scoria::amd
