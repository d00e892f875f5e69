#include "icd/memory/device_memory.h"

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/device/device.h"
#include "support/bits.h"

namespace scoria::icd {

DeviceMemory::DeviceMemory(Device& device, VkDeviceSize size) {
  const VkDeviceSize heap_size = device.physical_device().properties().maxMemoryAllocationSize;
  if (size > heap_size) fail(VK_ERROR_OUT_OF_DEVICE_MEMORY, "{} bytes are more than the heap's {}", size, heap_size);
  const VkDeviceSize alignment = memory_alignment(device.backend());
  try {
    memory_ = engine::HostMemory(size + alignment - engine::HostMemory::alignment);
  } catch (const std::bad_alloc&) {
    fail(VK_ERROR_OUT_OF_DEVICE_MEMORY, "the system refused {} bytes", size);
  }
  const auto address = reinterpret_cast<uintptr_t>(memory_.data());
  bytes_ = {memory_.data() + (align_up(address, alignment) - address), size};
  if (device.backend().emulation()) allocation_ = device.engine().emulation_host().add_allocation(bytes_);
}

VkDeviceSize memory_alignment(const codegen::Backend& backend) {
  return backend.emulation() ? backend.emulation()->emulation_info().image_alignment : engine::HostMemory::alignment;
}

std::span<std::byte> DeviceMemory::range(VkDeviceSize offset, VkDeviceSize size) const {
  if (offset > bytes_.size() || size > bytes_.size() - offset) {
    fail(ErrorKind::invalid_input, "{} bytes at offset {} do not fit in {} bytes of memory", size, offset,
         bytes_.size());
  }
  return {data() + offset, size};
}

VkMemoryRequirements memory_requirements(VkDeviceSize size, VkDeviceSize alignment) {
  return {.size = size, .alignment = alignment, .memoryTypeBits = 1};
}

void write_memory_requirements(VkDeviceSize size, VkMemoryRequirements2& requirements, VkDeviceSize alignment) {
  requirements.memoryRequirements = memory_requirements(size, alignment);
  if (auto* dedicated = find_extension<VkMemoryDedicatedRequirements>(
          requirements, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS)) {
    dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = false;
  }
}

void api::allocate_memory(Device& device, const VkMemoryAllocateInfo& info, const VkAllocationCallbacks* callbacks,
                          VkDeviceMemory& memory) {
  memory = device.create<DeviceMemory>(callbacks, device, info.allocationSize);
}

void api::free_memory(Device&, DeviceMemory* memory, const VkAllocationCallbacks* callbacks) {
  destroy(memory, callbacks);
}

void api::map_memory(Device&, DeviceMemory* memory, VkDeviceSize offset, VkDeviceSize /*size*/, VkMemoryMapFlags,
                     void** address) {
  *address = memory->data() + offset;
}

void api::unmap_memory(Device&, DeviceMemory*) {}
void api::flush_mapped_memory_ranges(Device&, std::span<const VkMappedMemoryRange>) {}
void api::invalidate_mapped_memory_ranges(Device&, std::span<const VkMappedMemoryRange>) {}

void api::get_device_memory_commitment(Device&, DeviceMemory* memory, VkDeviceSize& bytes) { bytes = memory->size(); }

// Addresses cannot be captured and replayed.
uint64_t api::get_device_memory_opaque_capture_address(Device&, const VkDeviceMemoryOpaqueCaptureAddressInfo&) {
  return 0;
}

void api::get_device_group_peer_memory_features(Device&, uint32_t /*heap*/, uint32_t /*local_device*/,
                                                uint32_t /*remote_device*/, VkPeerMemoryFeatureFlags& features) {
  features = VK_PEER_MEMORY_FEATURE_COPY_SRC_BIT | VK_PEER_MEMORY_FEATURE_COPY_DST_BIT |
             VK_PEER_MEMORY_FEATURE_GENERIC_SRC_BIT | VK_PEER_MEMORY_FEATURE_GENERIC_DST_BIT;
}

}  // namespace scoria::icd
