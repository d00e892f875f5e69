#include "icd/descriptors/pipeline_layout.h"

#include <algorithm>

#include "icd/device/device.h"
#include "support/error.h"

namespace scoria::icd {

SetLayouts::SetLayouts(const VkPipelineLayoutCreateInfo& info) {
  if (info.setLayoutCount > ir::max_descriptor_sets) {
    fail(ErrorKind::over_limit, "{} sets are more than maxBoundDescriptorSets, {}", info.setLayoutCount,
         ir::max_descriptor_sets);
  }
  for (VkDescriptorSetLayout handle : std::span(info.pSetLayouts, info.setLayoutCount)) {
    sets_.push_back({handle ? unwrap(handle)->layout() : nullptr});
  }
  place_dynamic_buffers();
}

void SetLayouts::unite(const SetLayouts& other) {
  sets_.resize(std::max(sets_.size(), other.sets_.size()));
  for (size_t i = 0; i < other.sets_.size(); ++i) {
    if (other.sets_[i].layout && (!sets_[i].layout || sets_[i].layout->bindings().empty())) sets_[i] = other.sets_[i];
  }
  place_dynamic_buffers();
}

void SetLayouts::place_dynamic_buffers() {
  dynamic_table_size_ = 0;
  for (auto& [layout, offset] : sets_) {
    offset = dynamic_table_size_;
    if (layout) dynamic_table_size_ += layout->dynamic_buffer_count() * layout->backend().info().buffer_descriptor_size;
  }
}

const SetLayouts::Set& SetLayouts::set(uint32_t index) const {
  if (index >= sets_.size() || !sets_[index].layout)
    fail(ErrorKind::invalid_input, "the pipeline layout has no set {}", index);
  return sets_[index];
}

std::vector<ir::BindingLayout> SetLayouts::shader_bindings() const {
  std::vector<ir::BindingLayout> placed;
  for (uint32_t index = 0; index < sets_.size(); ++index) {
    if (!sets_[index].layout) continue;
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
                        .partially_bound = binding.partially_bound,
                        .conversions = binding.conversions});
      if (binding.is_dynamic()) dynamic_offset += binding.count * stride;
    }
  }
  return placed;
}

std::optional<SetLayouts> copy_of(VkPipelineLayout handle) {
  return handle ? std::optional<SetLayouts>(*unwrap(handle)) : std::nullopt;
}

void api::create_pipeline_layout(Device& device, const VkPipelineLayoutCreateInfo& info,
                                 const VkAllocationCallbacks* callbacks, VkPipelineLayout& layout) {
  layout = device.create<PipelineLayout>(callbacks, info);
}

void api::destroy_pipeline_layout(Device&, PipelineLayout* layout, const VkAllocationCallbacks* callbacks) {
  destroy(layout, callbacks);
}

}  // namespace scoria::icd
