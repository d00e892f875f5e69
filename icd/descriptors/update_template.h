// VkDescriptorUpdateTemplate: a list of writes that take their descriptors from the application's own structure.
#pragma once

#include <vector>

#include "icd/descriptors/descriptor_table.h"

namespace scoria::icd {

class DescriptorUpdateTemplate : public Object {
 public:
  explicit DescriptorUpdateTemplate(const VkDescriptorUpdateTemplateCreateInfo& info)
      : entries_(info.pDescriptorUpdateEntries, info.pDescriptorUpdateEntries + info.descriptorUpdateEntryCount) {
    if (info.templateType == VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR)
      bind_point_ = info.pipelineBindPoint;
  }

  // Meaningful only in a template for push descriptors.
  VkPipelineBindPoint bind_point() const { return bind_point_; }

  void apply(const DescriptorTable& table, const void* data) const {
    for (const VkDescriptorUpdateTemplateEntry& entry : entries_) table.write(entry, data);
  }

 private:
  std::vector<VkDescriptorUpdateTemplateEntry> entries_;
  VkPipelineBindPoint bind_point_ = {};
};

}  // namespace scoria::icd
