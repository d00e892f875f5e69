#include "icd/descriptors/descriptor_set.h"

#include <utility>

#include "icd/api/structures.h"
#include "icd/device/device.h"

namespace scoria::icd {

// It reserves nothing, so only the number of sets can run out.
class DescriptorPool : public Pool<DescriptorSet> {
 public:
  explicit DescriptorPool(uint32_t max_sets) : max_sets_(max_sets) {}

  bool has_room_for(size_t sets) const { return members().size() + sets <= max_sets_; }

 private:
  uint32_t max_sets_;
};

DescriptorSet::DescriptorSet(std::shared_ptr<const SetLayout> layout, uint32_t variable_count)
    : layout_(std::move(layout)), memory_(layout_->table_size(variable_count)) {
  table().write_fixed_descriptors();
}

void api::create_descriptor_pool(Device& device, const VkDescriptorPoolCreateInfo& info,
                                 const VkAllocationCallbacks* callbacks, VkDescriptorPool& pool) {
  pool = device.create<DescriptorPool>(callbacks, info.maxSets);
}

void api::destroy_descriptor_pool(Device&, DescriptorPool* pool, const VkAllocationCallbacks* callbacks) {
  destroy(pool, callbacks);
}

void api::reset_descriptor_pool(Device&, DescriptorPool* pool, VkDescriptorPoolResetFlags) { pool->free_all(); }

VkResult api::allocate_descriptor_sets(Device&, const VkDescriptorSetAllocateInfo& info, VkDescriptorSet* handles) {
  DescriptorPool& pool = *unwrap(info.descriptorPool);
  const std::span sets(handles, info.descriptorSetCount);
  if (!pool.has_room_for(sets.size())) {
    std::ranges::fill(sets, nullptr);
    return VK_ERROR_OUT_OF_POOL_MEMORY;
  }
  const auto* counts = find_extension<const VkDescriptorSetVariableDescriptorCountAllocateInfo>(
      info, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
  pool.allocate(sets, [&](size_t i) {
    const uint32_t variable_count = counts && i < counts->descriptorSetCount ? counts->pDescriptorCounts[i] : 0;
    return pool.allocator().create<DescriptorSet>(unwrap(info.pSetLayouts[i])->layout(), variable_count);
  });
  return VK_SUCCESS;
}

void api::free_descriptor_sets(Device&, DescriptorPool* pool, std::span<const VkDescriptorSet> sets) {
  pool->free(sets);
}

void api::update_descriptor_sets(Device&, std::span<const VkWriteDescriptorSet> writes,
                                 std::span<const VkCopyDescriptorSet> copies) {
  for (const VkWriteDescriptorSet& write : writes) unwrap(write.dstSet)->table().write(write);
  for (const VkCopyDescriptorSet& copy : copies) {
    const DescriptorTable source = unwrap(copy.srcSet)->table();
    const DescriptorTable destination = unwrap(copy.dstSet)->table();
    destination.copy({copy.dstBinding, copy.dstArrayElement}, source, {copy.srcBinding, copy.srcArrayElement},
                     copy.descriptorCount);
  }
}

}  // namespace scoria::icd
