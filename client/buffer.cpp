#include "client/buffer.h"

namespace scoria::client {
namespace {

constexpr VkBufferUsageFlags every_usage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
    VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

}  // namespace

Buffer::Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags more_usage)
    : device_(device.handle()),
      size_(size),
      buffer_(device.create(
          vkCreateBuffer, vkDestroyBuffer,
          {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = more_usage | every_usage})) {
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer_, &needs);
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, &flags);
  device.check(vkBindBufferMemory(device_, buffer_, memory_, 0), "vkBindBufferMemory");
  device.check(vkMapMemory(device_, memory_, 0, VK_WHOLE_SIZE, 0, &mapping_), "vkMapMemory");
}

Buffer Buffer::zeroed(const Device& device, VkDeviceSize size) {
  Buffer buffer(device, size);
  std::memset(buffer.mapping_, 0, size);
  return buffer;
}

VkDeviceAddress Buffer::device_address() const {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer_};
  return vkGetBufferDeviceAddress(device_, &info);
}

}  // namespace scoria::client
