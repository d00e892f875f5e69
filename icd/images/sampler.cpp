#include "icd/images/sampler.h"

#include <bit>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/device/device.h"

namespace scoria::icd {
namespace {

using namespace fixed_function;

// The state's enumerations have Vulkan's numbers, up to `last`.
template <typename Enum>
Enum checked(uint32_t number, Enum last, const char* field) {
  if (number > static_cast<uint32_t>(last)) fail(ErrorKind::unsupported, "a sampler's {} cannot be {}", field, number);
  return static_cast<Enum>(number);
}

SamplerState state_of(const VkSamplerCreateInfo& info) {
  const auto* reduction = find_extension<const VkSamplerReductionModeCreateInfo>(
      info, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO);
  const auto address = [](uint32_t mode) { return checked(mode, AddressMode::mirror_clamp_to_edge, "address mode"); };
  return SamplerState{
      .mag_filter = checked(info.magFilter, Filter::linear, "magFilter"),
      .min_filter = checked(info.minFilter, Filter::linear, "minFilter"),
      .mip_filter = checked(info.mipmapMode, MipFilter::linear, "mipmapMode"),
      .address_u = address(info.addressModeU),
      .address_v = address(info.addressModeV),
      .address_w = address(info.addressModeW),
      .reduction = reduction ? checked(reduction->reductionMode, Reduction::max, "reductionMode") : Reduction::average,
      .comparison = info.compareEnable ? checked(info.compareOp, Comparison::always, "compareOp") : Comparison::never,
      .unnormalized = info.unnormalizedCoordinates != VK_FALSE};
}

std::array<uint32_t, 4> border_of(const VkSamplerCreateInfo& info) {
  constexpr auto one = std::bit_cast<uint32_t>(1.0f);
  const auto* custom = find_extension<const VkSamplerCustomBorderColorCreateInfoEXT>(
      info, VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT);
  switch (info.borderColor) {
    case VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK: return {0, 0, 0, one};
    case VK_BORDER_COLOR_INT_OPAQUE_BLACK: return {0, 0, 0, 1};
    case VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE: return {one, one, one, one};
    case VK_BORDER_COLOR_INT_OPAQUE_WHITE: return {1, 1, 1, 1};
    case VK_BORDER_COLOR_FLOAT_CUSTOM_EXT:
    case VK_BORDER_COLOR_INT_CUSTOM_EXT:
      return std::bit_cast<std::array<uint32_t, 4>>(custom ? custom->customBorderColor : VkClearColorValue{});
    default: return {};
  }
}

codegen::SamplerDescription describe(const VkSamplerCreateInfo& info, const engine::TextureSampler& sampler) {
  return {.sampler = &sampler,
          .mag_filter = info.magFilter,
          .min_filter = info.minFilter,
          .mip_filter = info.mipmapMode,
          .address_modes = {info.addressModeU, info.addressModeV, info.addressModeW},
          .reduction = static_cast<VkSamplerReductionMode>(sampler.state.reduction),
          .comparison = static_cast<VkCompareOp>(sampler.state.comparison),
          .unnormalized = info.unnormalizedCoordinates != VK_FALSE,
          .lod_bias = sampler.data.lod_bias,
          .min_lod = info.minLod,
          .max_lod = info.maxLod,
          .anisotropy = sampler.data.anisotropy,
          .border = sampler.data.border};
}

}  // namespace

Sampler::Sampler(Device& device, const VkSamplerCreateInfo& info)
    : sampler_(state_of(info), {.lod_bias = info.mipLodBias,
                                .min_lod = info.minLod,
                                .max_lod = info.maxLod,
                                .anisotropy = info.anisotropyEnable ? info.maxAnisotropy : 1,
                                .border = border_of(info)}),
      description_(describe(info, sampler_)) {
  if (const auto* ycbcr =
          find_extension<const VkSamplerYcbcrConversionInfo>(info, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO);
      ycbcr && ycbcr->conversion) {
    conversion_ = unwrap(ycbcr->conversion)->conversion();
  }
  if (conversion_.chroma_filter) {
    VkSamplerCreateInfo chroma = info;
    chroma.pNext = nullptr;
    chroma.minFilter = chroma.magFilter = *conversion_.chroma_filter;
    chroma_sampler_ = std::make_unique<Sampler>(device, chroma);
  }
  const codegen::EmulatedTarget* target = device.backend().emulation();
  const bool has_custom_border =
      info.borderColor == VK_BORDER_COLOR_FLOAT_CUSTOM_EXT || info.borderColor == VK_BORDER_COLOR_INT_CUSTOM_EXT;
  if (!target || !has_custom_border) return;
  border_slot_ = device.engine().emulation_host().add_border(description_.border, target->emulation_info().border_slots,
                                                             description_.border_slot.emplace());
}

void api::create_sampler(Device& device, const VkSamplerCreateInfo& info, const VkAllocationCallbacks* callbacks,
                         VkSampler& sampler) {
  sampler = device.create<Sampler>(callbacks, device, info);
}

void api::destroy_sampler(Device&, Sampler* sampler, const VkAllocationCallbacks* callbacks) {
  destroy(sampler, callbacks);
}

}  // namespace scoria::icd
