#include "icd/descriptors/pipeline_layout.h"

#include "icd/device/device.h"
#include "support/error.h"

namespace scoria::icd {

PipelineLayout::PipelineLayout(const VkPipelineLayoutCreateInfo& info) {
  if (info.setLayoutCount > ir::max_descriptor_sets) {
    fail(ErrorKind::over_limit, "{} sets are more than maxBoundDescriptorSets, {}", info.setLayoutCount,
         ir::max_descriptor_sets);
  }
  for (VkDescriptorSetLayout handle : std::span(info.pSetLayouts, info.setLayoutCount)) {
    const std::shared_ptr<const SetLayout>& layout = unwrap(handle)->layout();
    sets_.push_back({layout, dynamic_table_size_});
    dynamic_table_size_ += layout->dynamic_buffer_count() * layout->backend().info().buffer_descriptor_size;
  }
}

const PipelineLayout::Set& PipelineLayout::set(uint32_t index) const {
  if (index >= sets_.size()) fail(ErrorKind::invalid_input, "the pipeline layout has no set {}", index);
  return sets_[index];
}

std::vector<ir::BindingLayout> PipelineLayout::shader_bindings() const {
  std::vector<ir::BindingLayout> placed;
  for (uint32_t index = 0; index < sets_.size(); ++index) {
    const SetLayout& layout = *sets_[index].layout;
    const uint32_t stride = layout.backend().info().buffer_descriptor_size;
    uint32_t dynamic_offset = sets_[index].dynamic_table_offset;
    for (const Binding& binding : layout.bindings()) {
      placed.push_back({.set = index,
                        .binding = binding.number,
                        .table = binding.is_dynamic() ? ir::dynamic_buffer_table : index,
                        .offset = binding.is_dynamic() ? dynamic_offset : binding.offset,
                        .stride = binding.is_texture() ? binding.stride : stride,
                        .count = binding.is_inline_block() ? 1 : binding.count,
                        .partially_bound = binding.partially_bound});
      if (binding.is_dynamic()) dynamic_offset += binding.count * stride;
    }
  }
  return placed;
}

void api::create_pipeline_layout(Device& device, const VkPipelineLayoutCreateInfo& info,
                                 const VkAllocationCallbacks* callbacks, VkPipelineLayout& layout) {
  layout = device.create<PipelineLayout>(callbacks, info);
}

void api::destroy_pipeline_layout(Device&, PipelineLayout* layout, const VkAllocationCallbacks* callbacks) {
  destroy(layout, callbacks);
}

}  // namespace scoria::icd
