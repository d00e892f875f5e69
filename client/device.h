// A logical device with every supported feature enabled and one queue, and ownership of its objects.
#pragma once

#include <utility>
#include <vector>

#include "client/instance.h"

namespace scoria::client {

// Owns one object of a device, and converts to its handle.
template <typename Handle>
class Owned {
 public:
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy destroy) : device_(device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (handle_) destroy_(device_, handle_, nullptr);
  }

  operator Handle() const { return handle_; }
  // For calls that take an array of handles.
  const Handle* address() const { return &handle_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

struct DeviceOptions {
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;  // The instance's first, if null. It must support Vulkan 1.3.
  std::vector<const char*> extensions;
  void* extension_features = nullptr;  // A chain of the extensions' feature structures, to fill in and enable.
  bool robust_access = true;           // Most programs leave robustness off, and it slows some drivers.
};

class Device {
 public:
  explicit Device(const Instance& instance, const DeviceOptions& options = {});
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  VkDevice handle() const { return handle_; }
  VkPhysicalDevice physical_device() const { return physical_device_; }
  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  VkQueue queue() const { return queue_; }
  uint32_t queue_family() const { return queue_family_; }

  void check(VkResult result, std::string_view action) const { instance_.check(result, action); }

  // Makes any object, as in create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}).
  template <typename Info, typename Handle>
  Owned<Handle> create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                       typename Owned<Handle>::Destroy destroy, const Info& info) const {
    Handle object = VK_NULL_HANDLE;
    check(make(handle_, &info, nullptr, &object), "creating a Vulkan object");
    return {handle_, object, destroy};
  }

  // `next` extends VkMemoryAllocateInfo.
  Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted,
                                 const void* next = nullptr) const;

 private:
  const Instance& instance_;
  VkPhysicalDevice physical_device_;
  VkPhysicalDeviceProperties properties_{};
  uint32_t queue_family_;
  VkDevice handle_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace scoria::client
