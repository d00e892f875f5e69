#include "icd/descriptors/update_template.h"

#include "icd/descriptors/descriptor_set.h"
#include "icd/device/device.h"

namespace scoria::icd {

void api::create_descriptor_update_template(Device& device, const VkDescriptorUpdateTemplateCreateInfo& info,
                                            const VkAllocationCallbacks* callbacks,
                                            VkDescriptorUpdateTemplate& update_template) {
  update_template = device.create<DescriptorUpdateTemplate>(callbacks, info);
}

void api::destroy_descriptor_update_template(Device&, DescriptorUpdateTemplate* update_template,
                                             const VkAllocationCallbacks* callbacks) {
  destroy(update_template, callbacks);
}

void api::update_descriptor_set_with_template(Device&, DescriptorSet* set, DescriptorUpdateTemplate* update_template,
                                              const void* data) {
  update_template->apply(set->table(), data);
}

}  // namespace scoria::icd
