#include "icd/images/ycbcr_conversion.h"

#include "fixed_function/formats/ycbcr.h"
#include "icd/api/failure.h"
#include "icd/device/device.h"

namespace scoria::icd {
namespace {

using ir::ChannelSource;
using Sources = std::array<ChannelSource, 4>;

Sources sources_of(const fixed_function::YcbcrFormat& format) {
  Sources sources;
  std::ranges::transform(format.places(), sources.begin(), [&](fixed_function::ChannelPlace place) {
    return ChannelSource{place.plane, place.component, format.bits};
  });
  if (format.arrangement != fixed_function::Arrangement::rgba) sources[3] = {.component = ChannelSource::one};
  return sources;
}

Sources sources_of(const fixed_function::Format& format) {
  Sources sources = ir::YcbcrConversion().sources;
  for (size_t i = 0; i < sources.size(); ++i) sources[i].bits = format.channels[i].bits;
  return sources;
}

Sources swizzled(const Sources& stored, const VkComponentMapping& mapping) {
  const auto source = [&](VkComponentSwizzle swizzle, size_t identity) {
    const std::array sources = {stored[identity],
                                ChannelSource{.component = ChannelSource::zero},
                                ChannelSource{.component = ChannelSource::one},
                                stored[0],
                                stored[1],
                                stored[2],
                                stored[3]};
    if (swizzle >= sources.size())
      fail(ErrorKind::invalid_input, "a YCbCr conversion has an unknown component swizzle");
    return sources[swizzle];
  };
  return {source(mapping.r, 0), source(mapping.g, 1), source(mapping.b, 2), source(mapping.a, 3)};
}

// Clears the depths that no formula needs, and checks the others.
void settle_depths(ir::YcbcrConversion& code) {
  const size_t needed = code.model == ir::ColorModel::rgb ? 0 : 3;
  for (size_t i = 0; i < code.sources.size(); ++i) {
    if (i >= needed) {
      code.sources[i].bits = 0;
    } else if (code.sources[i].bits == 0) {
      fail(ErrorKind::invalid_input, "a YCbCr model needs its red, green and blue to be channels of the format");
    }
  }
}

}  // namespace

SamplerYcbcrConversion::SamplerYcbcrConversion(const VkSamplerYcbcrConversionCreateInfo& info,
                                               uint32_t descriptor_size) {
  if (info.ycbcrModel > VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_2020)
    fail(ErrorKind::unsupported, "there is no YCbCr model {}", static_cast<int>(info.ycbcrModel));
  if (info.forceExplicitReconstruction) fail(ErrorKind::unsupported, "no format has explicit chroma reconstruction");
  const fixed_function::YcbcrFormat* format = fixed_function::find_ycbcr_format(info.format);
  ir::YcbcrConversion& code = conversion_.code;
  code.sources =
      swizzled(format ? sources_of(*format) : sources_of(fixed_function::format_of(info.format)), info.components);
  code.model = static_cast<ir::ColorModel>(info.ycbcrModel);
  code.narrow_range = code.model != ir::ColorModel::rgb && info.ycbcrRange == VK_SAMPLER_YCBCR_RANGE_ITU_NARROW;
  settle_depths(code);
  if (!format) return;

  conversion_.plane_count = format->sampled_plane_count();
  code.plane_stride = descriptor_size;
  if (format->chroma_divisor.width > 1) conversion_.chroma_filter = info.chromaFilter;
  // Vulkan lets a nearest filter ignore the sites, so that no pixel's centre is on the edge between two texels.
  const auto is_cosited = [&](VkChromaLocation site, uint32_t divisor) {
    return site == VK_CHROMA_LOCATION_COSITED_EVEN && divisor > 1 && info.chromaFilter == VK_FILTER_LINEAR;
  };
  code.cosited_x = is_cosited(info.xChromaOffset, format->chroma_divisor.width);
  code.cosited_y = is_cosited(info.yChromaOffset, format->chroma_divisor.height);
}

void api::create_sampler_ycbcr_conversion(Device& device, const VkSamplerYcbcrConversionCreateInfo& info,
                                          const VkAllocationCallbacks* callbacks,
                                          VkSamplerYcbcrConversion& conversion) {
  conversion = device.create<SamplerYcbcrConversion>(callbacks, info, device.backend().info().texture_descriptor_size);
}

void api::destroy_sampler_ycbcr_conversion(Device&, SamplerYcbcrConversion* conversion,
                                           const VkAllocationCallbacks* callbacks) {
  destroy(conversion, callbacks);
}

}  // namespace scoria::icd
