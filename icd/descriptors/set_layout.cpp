#include "icd/descriptors/set_layout.h"

#include <algorithm>

#include "icd/api/structures.h"
#include "icd/device/device.h"
#include "icd/images/sampler.h"
#include "icd/instance/limits.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

constexpr uint64_t table_size_limit = uint64_t{1} << ir::handle_table_shift;

void add_immutable_samplers(Binding& binding, std::span<const VkSampler> handles) {
  bool converts = false;
  for (VkSampler handle : handles) {
    const Conversion& conversion = binding.immutable_samplers.emplace_back(unwrap(handle))->conversion();
    binding.plane_count = std::max(binding.plane_count, conversion.plane_count);
    converts |= conversion.code != ir::YcbcrConversion();
  }
  if (!converts) return;
  for (const Sampler* sampler : binding.immutable_samplers) binding.conversions.push_back(sampler->conversion().code);
}

std::vector<Binding> sorted_bindings(const VkDescriptorSetLayoutCreateInfo& info) {
  const auto* flags = find_extension<const VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  std::vector<Binding> bindings;
  for (uint32_t i = 0; i < info.bindingCount; ++i) {
    const VkDescriptorSetLayoutBinding& binding = info.pBindings[i];
    const VkDescriptorBindingFlags own = flags && i < flags->bindingCount ? flags->pBindingFlags[i] : 0;
    bindings.push_back({.number = binding.binding,
                        .type = binding.descriptorType,
                        .count = binding.descriptorCount,
                        .has_variable_count = (own & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0,
                        .partially_bound = (own & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT) != 0});
    if (bindings.back().has_sampler() && binding.pImmutableSamplers)
      add_immutable_samplers(bindings.back(), {binding.pImmutableSamplers, binding.descriptorCount});
  }
  std::ranges::sort(bindings, {}, &Binding::number);
  return bindings;
}

// Gives each binding its place, and returns where the last one ends.
uint64_t place_bindings(std::span<Binding> bindings, const codegen::TargetInfo& target) {
  uint64_t end = 0;
  for (Binding& binding : bindings) {
    const uint32_t descriptor_size =
        binding.is_texture() ? target.texture_descriptor_size : target.buffer_descriptor_size;
    const uint64_t offset = align_up(end, std::max<uint32_t>(descriptor_size, alignof(BufferSlice)));
    const uint32_t header = binding.is_inline_block() ? descriptor_size : 0;
    binding.offset = offset;
    binding.elements_offset = offset + header;
    binding.stride = binding.is_inline_block() ? 1
                     : binding.is_dynamic()    ? sizeof(BufferSlice)
                                               : descriptor_size * binding.plane_count;
    end = offset + header + uint64_t{binding.stride} * binding.count;
  }
  return end;
}

uint32_t largest_variable_count(const Device& device, std::span<const Binding> bindings) {
  if (bindings.empty() || !bindings.back().has_variable_count) return 0;
  const Binding& last = bindings.back();
  if (last.is_inline_block()) return device.physical_device().properties().maxInlineUniformBlockSize;
  return std::min<uint64_t>((table_size_limit - 1 - last.elements_offset) / last.stride,
                            device.backend().info().max_descriptors);
}

}  // namespace

codegen::MemoryRange BufferSlice::at(uint32_t dynamic_offset) const {
  const auto rest = to_end_of_buffer.subspan(std::min<size_t>(dynamic_offset, to_end_of_buffer.size()));
  return {rest.data(), static_cast<uint32_t>(std::min<uint64_t>({size, rest.size(), max_buffer_range}))};
}

SetLayout::SetLayout(const codegen::Backend& backend, const VkDescriptorSetLayoutCreateInfo& info)
    : backend_(backend), bindings_(sorted_bindings(info)) {
  std::erase_if(bindings_, [](const Binding& binding) { return binding.count == 0; });
  const uint64_t size = place_bindings(bindings_, backend.info());
  if (size >= table_size_limit) {
    fail(ErrorKind::over_limit, "the set would take {} bytes, and must take less than {}", size, table_size_limit);
  }
  for (const Binding& binding : bindings_) {
    if (binding.is_dynamic()) dynamic_buffer_count_ += binding.count;
  }
}

uint32_t SetLayout::table_size(uint32_t variable_count) const {
  if (bindings_.empty()) return 0;
  const Binding& last = bindings_.back();
  const uint32_t count = last.has_variable_count ? std::min(variable_count, last.count) : last.count;
  return last.elements_offset + last.stride * count;
}

void api::create_descriptor_set_layout(Device& device, const VkDescriptorSetLayoutCreateInfo& info,
                                       const VkAllocationCallbacks* callbacks, VkDescriptorSetLayout& layout) {
  layout = device.create<DescriptorSetLayout>(callbacks, device.backend(), info);
}

void api::destroy_descriptor_set_layout(Device&, DescriptorSetLayout* layout, const VkAllocationCallbacks* callbacks) {
  destroy(layout, callbacks);
}

void api::get_descriptor_set_layout_support(Device& device, const VkDescriptorSetLayoutCreateInfo& info,
                                            VkDescriptorSetLayoutSupport& support) {
  std::vector<Binding> bindings = sorted_bindings(info);
  support.supported = place_bindings(bindings, device.backend().info()) < table_size_limit;
  if (auto* variable = find_extension<VkDescriptorSetVariableDescriptorCountLayoutSupport>(
          support, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT)) {
    variable->maxVariableDescriptorCount = support.supported ? largest_variable_count(device, bindings) : 0;
  }
}

}  // namespace scoria::icd
