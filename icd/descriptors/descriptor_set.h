// VkDescriptorSet and VkDescriptorPool. Shaders read a set's table in place, so it can be updated after it is bound.
#pragma once

#include <memory>

#include "engine/host_memory.h"
#include "icd/api/pool.h"
#include "icd/descriptors/descriptor_table.h"

namespace scoria::icd {

class DescriptorSet : public PoolMember {
 public:
  DescriptorSet(std::shared_ptr<const SetLayout> layout, uint32_t variable_count);

  DescriptorTable table() const { return {*layout_, {memory_.data(), memory_.size()}}; }

 private:
  std::shared_ptr<const SetLayout> layout_;
  engine::HostMemory memory_;
};

}  // namespace scoria::icd
