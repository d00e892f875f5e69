// VkDeviceMemory. It is host memory, always mapped and coherent, and a device address is a host address.
#pragma once

#include <span>

#include "engine/host_memory.h"
#include "icd/api/object.h"
#include "icd/memory/shared_pages.h"

namespace scoria::icd {

class DeviceMemory : public Object {
 public:
  DeviceMemory(const Device& device, const VkMemoryAllocateInfo& info);

  std::byte* data() const { return shared_ ? shared_->bytes().data() : memory_.data(); }
  VkDeviceSize size() const { return shared_ ? shared_->bytes().size() : memory_.size(); }
  // Throws Error unless the range lies inside the memory.
  std::span<std::byte> range(VkDeviceSize offset, VkDeviceSize size) const;
  // Throws Error unless it was made for export, or imported.
  int new_descriptor() const;

 private:
  engine::HostMemory memory_;
  std::shared_ptr<SharedPages> shared_;  // In place of `memory_`.
};

// Every buffer and image can be shared through an opaque file descriptor, and in no other way.
VkExternalMemoryProperties external_memory_properties(VkExternalMemoryHandleTypeFlagBits type);

// For a buffer or an image of this size. It starts on a cache line, so that whole-vector accesses do not straddle two.
VkMemoryRequirements memory_requirements(VkDeviceSize size);
void write_memory_requirements(VkDeviceSize size, VkMemoryRequirements2& requirements);

}  // namespace scoria::icd
