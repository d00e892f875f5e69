// VkBuffer: a size, and a place in device memory.
#pragma once

#include <algorithm>
#include <span>

#include "icd/api/object.h"

namespace scoria::icd {

class Buffer : public Object {
 public:
  Buffer(const Device& device, VkDeviceSize size);

  void bind(const DeviceMemory& memory, VkDeviceSize offset);
  VkDeviceSize size() const { return size_; }

  // Empty if the offset is past the end.
  std::span<std::byte> bytes_from(VkDeviceSize offset) const { return bytes_.subspan(std::min(offset, bytes_.size())); }
  // Throws Error unless the range lies inside the buffer.
  std::span<std::byte> range(VkDeviceSize offset, VkDeviceSize size) const;

 private:
  VkDeviceSize size_;
  std::span<std::byte> bytes_;  // Empty until it is bound.
};

}  // namespace scoria::icd
