#include "fixed_function/formats/ycbcr.h"

#include <algorithm>

namespace scoria::fixed_function {
namespace {

using enum Arrangement;

// The formats of one depth. The last two arguments are the suffixes of names with three and with four channels.
#define OF_DEPTH(bits, size, three, four)                                                     \
  {VK_FORMAT_G##size##B##size##G##size##R##size##_422_UNORM##four, bits, gbgr, {2, 1}},       \
      {VK_FORMAT_B##size##G##size##R##size##G##size##_422_UNORM##four, bits, bgrg, {2, 1}},   \
      {VK_FORMAT_G##size##_B##size##_R##size##_3PLANE_420_UNORM##three, bits, g_b_r, {2, 2}}, \
      {VK_FORMAT_G##size##_B##size##_R##size##_3PLANE_422_UNORM##three, bits, g_b_r, {2, 1}}, \
      {VK_FORMAT_G##size##_B##size##_R##size##_3PLANE_444_UNORM##three, bits, g_b_r},         \
      {VK_FORMAT_G##size##_B##size##R##size##_2PLANE_420_UNORM##three, bits, g_br, {2, 2}},   \
      {VK_FORMAT_G##size##_B##size##R##size##_2PLANE_422_UNORM##three, bits, g_br, {2, 1}}, { \
    VK_FORMAT_G##size##_B##size##R##size##_2PLANE_444_UNORM##three, bits, g_br                \
  }

constexpr YcbcrFormat formats[] = {
    OF_DEPTH(8, 8, , ),
    OF_DEPTH(10, 10X6, _3PACK16, _4PACK16),
    OF_DEPTH(12, 12X4, _3PACK16, _4PACK16),
    OF_DEPTH(16, 16, , ),
    {VK_FORMAT_R10X6G10X6B10X6A10X6_UNORM_4PACK16, 10, rgba},
    {VK_FORMAT_R12X4G12X4B12X4A12X4_UNORM_4PACK16, 12, rgba},
};

// Those of one, two and four channels.
std::array<VkFormat, 3> plane_formats(uint32_t bits) {
  switch (bits) {
    case 8: return {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8A8_UNORM};
    case 10:
      return {VK_FORMAT_R10X6_UNORM_PACK16, VK_FORMAT_R10X6G10X6_UNORM_2PACK16,
              VK_FORMAT_R10X6G10X6B10X6A10X6_UNORM_4PACK16};
    case 12:
      return {VK_FORMAT_R12X4_UNORM_PACK16, VK_FORMAT_R12X4G12X4_UNORM_2PACK16,
              VK_FORMAT_R12X4G12X4B12X4A12X4_UNORM_4PACK16};
    default: return {VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16A16_UNORM};
  }
}

}  // namespace

uint32_t YcbcrFormat::sampled_plane_count() const { return arrangement == rgba ? 1 : arrangement == g_b_r ? 3 : 2; }

PlaneShape YcbcrFormat::sampled_plane(uint32_t index) const {
  const auto [one, two, four] = plane_formats(bits);
  if (index == 0) return {&format_of(arrangement == rgba ? four : has_pairs() ? two : one)};
  return {&format_of(has_pairs() ? four : arrangement == g_br ? two : one), chroma_divisor};
}

std::array<ChannelPlace, 4> YcbcrFormat::places() const {
  switch (arrangement) {
    case gbgr: return {{{1, 3}, {0, 0}, {1, 1}}};
    case bgrg: return {{{1, 2}, {0, 1}, {1, 0}}};
    case g_br: return {{{1, 1}, {0, 0}, {1, 0}}};
    case g_b_r: return {{{2, 0}, {0, 0}, {1, 0}}};
    case rgba: break;
  }
  return {{{0, 0}, {0, 1}, {0, 2}, {0, 3}}};
}

const YcbcrFormat* find_ycbcr_format(VkFormat id) {
  if (id < VK_FORMAT_G8B8G8R8_422_UNORM) return nullptr;
  const YcbcrFormat* found = std::ranges::find(formats, id, &YcbcrFormat::id);
  return found == std::end(formats) ? nullptr : found;
}

}  // namespace scoria::fixed_function
