// VkDeviceMemory. It is host memory, always mapped and coherent, and a device address is a host address.
#pragma once

#include <span>

#include "codegen/backend.h"
#include "engine/emulation/host.h"
#include "engine/host_memory.h"
#include "icd/api/object.h"

namespace scoria::icd {

class DeviceMemory : public Object {
 public:
  DeviceMemory(Device& device, VkDeviceSize size);

  std::byte* data() const { return bytes_.data(); }
  VkDeviceSize size() const { return bytes_.size(); }
  // Throws Error unless the range lies inside the memory.
  std::span<std::byte> range(VkDeviceSize offset, VkDeviceSize size) const;

 private:
  engine::HostMemory memory_;
  std::span<std::byte> bytes_;
  engine::EmulationHost::Lease allocation_;
};

// That of every allocation, which is what the device's images need.
VkDeviceSize memory_alignment(const codegen::Backend& backend);

// For a buffer or an image of this size. It starts on a cache line, so that whole-vector accesses do not straddle two.
VkMemoryRequirements memory_requirements(VkDeviceSize size, VkDeviceSize alignment = engine::HostMemory::alignment);
void write_memory_requirements(VkDeviceSize size, VkMemoryRequirements2& requirements,
                               VkDeviceSize alignment = engine::HostMemory::alignment);

}  // namespace scoria::icd
