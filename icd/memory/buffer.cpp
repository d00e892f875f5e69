#include "icd/memory/buffer.h"

#include "icd/api/failure.h"
#include "icd/device/device.h"
#include "icd/memory/device_memory.h"

namespace scoria::icd {

Buffer::Buffer(const Device& device, VkDeviceSize size) : size_(size) {
  const VkDeviceSize limit = device.physical_device().properties().maxBufferSize;
  if (size > limit) fail(VK_ERROR_OUT_OF_DEVICE_MEMORY, "{} bytes are more than maxBufferSize, {}", size, limit);
}

void Buffer::bind(const DeviceMemory& memory, VkDeviceSize offset) { bytes_ = memory.range(offset, size_); }

std::span<std::byte> Buffer::range(VkDeviceSize offset, VkDeviceSize size) const {
  const std::span<std::byte> rest = bytes_from(offset);
  if (size > rest.size()) {
    fail(ErrorKind::invalid_input, "{} bytes at offset {} do not fit in a buffer with {} bytes bound", size, offset,
         bytes_.size());
  }
  return rest.first(size);
}

void api::create_buffer(Device& device, const VkBufferCreateInfo& info, const VkAllocationCallbacks* callbacks,
                        VkBuffer& buffer) {
  buffer = device.create<Buffer>(callbacks, device, info.size);
}

void api::destroy_buffer(Device&, Buffer* buffer, const VkAllocationCallbacks* callbacks) {
  destroy(buffer, callbacks);
}

void api::get_buffer_memory_requirements(Device&, Buffer* buffer, VkMemoryRequirements& requirements) {
  requirements = memory_requirements(buffer->size());
}

void api::get_buffer_memory_requirements2(Device&, const VkBufferMemoryRequirementsInfo2& info,
                                          VkMemoryRequirements2& requirements) {
  write_memory_requirements(unwrap(info.buffer)->size(), requirements);
}

void api::get_device_buffer_memory_requirements(Device&, const VkDeviceBufferMemoryRequirements& info,
                                                VkMemoryRequirements2& requirements) {
  write_memory_requirements(info.pCreateInfo->size, requirements);
}

void api::bind_buffer_memory(Device&, Buffer* buffer, DeviceMemory* memory, VkDeviceSize offset) {
  buffer->bind(*memory, offset);
}

void api::bind_buffer_memory2(Device&, std::span<const VkBindBufferMemoryInfo> infos) {
  for (const VkBindBufferMemoryInfo& info : infos) unwrap(info.buffer)->bind(*unwrap(info.memory), info.memoryOffset);
}

VkDeviceAddress api::get_buffer_device_address(Device&, const VkBufferDeviceAddressInfo& info) {
  return reinterpret_cast<VkDeviceAddress>(unwrap(info.buffer)->bytes_from(0).data());
}

// Addresses cannot be captured and replayed.
uint64_t api::get_buffer_opaque_capture_address(Device&, const VkBufferDeviceAddressInfo&) { return 0; }

}  // namespace scoria::icd
