// VkDevice, with its one queue.
#pragma once

#include <mutex>
#include <string>

#include "icd/api/enabled_extensions.h"
#include "icd/api/object.h"
#include "icd/device/queue.h"
#include "icd/instance/physical_device.h"
#include "pipeline/cache/driver/caching_compiler.h"

namespace scoria::icd {

class Device : public Object {
 public:
  static constexpr VkSystemAllocationScope allocation_scope = VK_SYSTEM_ALLOCATION_SCOPE_DEVICE;

  Device(const PhysicalDevice& physical_device, const VkDeviceCreateInfo& info);

  const PhysicalDevice& physical_device() const { return physical_device_; }
  const codegen::Backend& backend() const { return physical_device_.backend(); }
  const EnabledExtensions& extensions() const { return extensions_; }
  // SCORIA_OPTIONS, as it was when the device was made.
  const std::string& compile_options() const { return compile_options_; }
  pipeline::cache::CachingCompiler& compiler() { return compiler_; }
  Queue& queue() { return queue_; }
  engine::Queue& engine() { return queue_.engine(); }
  // Any thread may use them.
  engine::Routines& routines() const { return routines_; }
  // Guards the private data of the device and of all its objects.
  std::mutex& private_data_mutex() { return private_data_mutex_; }

 private:
  const PhysicalDevice& physical_device_;
  EnabledExtensions extensions_;
  std::string compile_options_;
  pipeline::cache::CachingCompiler compiler_;
  std::mutex private_data_mutex_;
  Queue queue_;
  engine::Routines& routines_ = queue_.engine().routines();
};

}  // namespace scoria::icd
