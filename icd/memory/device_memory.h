// VkDeviceMemory. It is host memory, always mapped and coherent, and a device address is a host address.
#pragma once

#include "engine/host_memory.h"
#include "icd/api/object.h"

namespace scoria::icd {

class DeviceMemory : public Object {
 public:
  DeviceMemory(const Device& device, VkDeviceSize size);

  std::byte* data() const { return memory_.data(); }
  VkDeviceSize size() const { return memory_.size(); }

 private:
  engine::HostMemory memory_;
};

}  // namespace scoria::icd
