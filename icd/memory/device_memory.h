// VkDeviceMemory. It is host memory, always mapped and coherent, and a device address is a host address.
#pragma once

#include <span>

#include "engine/host_memory.h"
#include "icd/api/object.h"

namespace scoria::icd {

class DeviceMemory : public Object {
 public:
  DeviceMemory(const Device& device, VkDeviceSize size);

  std::byte* data() const { return memory_.data(); }
  VkDeviceSize size() const { return memory_.size(); }
  // Throws Error unless the range lies inside the memory.
  std::span<std::byte> range(VkDeviceSize offset, VkDeviceSize size) const;

 private:
  engine::HostMemory memory_;
};

// For a buffer or an image of this size. It starts on a cache line, so that whole-vector accesses do not straddle two.
VkMemoryRequirements memory_requirements(VkDeviceSize size);
void write_memory_requirements(VkDeviceSize size, VkMemoryRequirements2& requirements);

}  // namespace scoria::icd
