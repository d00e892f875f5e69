// A buffer with its own memory, which stays mapped and coherent.
#pragma once

#include <cstring>
#include <span>

#include "client/device.h"

namespace scoria::client {

// Fit for every use, and for device addresses.
class Buffer {
 public:
  // The contents start undefined, and no page is touched. `more_usage` is for the uses that extensions add.
  Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags more_usage = 0);

  // A copy of a vector, array or span.
  template <typename Items>
  static Buffer holding(const Device& device, const Items& items) {
    const auto bytes = std::as_bytes(std::span(items));
    Buffer buffer(device, bytes.size());
    std::memcpy(buffer.mapping_, bytes.data(), bytes.size());
    return buffer;
  }

  static Buffer zeroed(const Device& device, VkDeviceSize size);

  template <typename T>
  std::span<T> as() const {
    return {static_cast<T*>(mapping_), size_ / sizeof(T)};
  }

  VkBuffer handle() const { return buffer_; }
  VkDeviceMemory memory() const { return memory_; }
  VkDeviceSize size() const { return size_; }
  VkDeviceAddress device_address() const;

  VkDescriptorBufferInfo range(VkDeviceSize offset, VkDeviceSize size) const { return {buffer_, offset, size}; }
  operator VkDescriptorBufferInfo() const { return range(0, VK_WHOLE_SIZE); }

 private:
  VkDevice device_;
  VkDeviceSize size_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  void* mapping_ = nullptr;
};

}  // namespace scoria::client
