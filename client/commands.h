// A primary command buffer that is recorded once and may run many times:
//
//   Commands(device).bind(kernel, {input, output}).push(parameters).dispatch(groups).run();
#pragma once

#include <span>
#include <vector>

#include "client/kernel.h"

namespace scoria::client {

class Commands {
 public:
  // Begins recording.
  explicit Commands(const Device& device);

  VkCommandBuffer handle() const { return handle_; }

  // Binds the kernel, and a new descriptor set with one buffer for each of its bindings.
  Commands& bind(const Kernel& kernel, const std::vector<VkDescriptorBufferInfo>& buffers = {});

  // Sets the push constants of the kernel bound last.
  template <typename T>
  Commands& push(const T& constants) {
    return push_bytes(std::as_bytes(std::span(&constants, 1)));
  }
  Commands& push_bytes(std::span<const std::byte> constants);

  Commands& dispatch(uint32_t x, uint32_t y = 1, uint32_t z = 1);

  // Makes every earlier write visible to every later command, and to the host.
  Commands& barrier();

  // Ends recording with a barrier, unless it has ended. For callers that submit it themselves.
  VkCommandBuffer finish();

  // Finishes, submits and waits.
  void run();

 private:
  VkDescriptorSet allocate_set(const Kernel& kernel);

  const Device& device_;
  Owned<VkCommandPool> pool_;
  Owned<VkFence> fence_;
  std::vector<Owned<VkDescriptorPool>> descriptor_pools_;
  VkCommandBuffer handle_ = VK_NULL_HANDLE;
  VkPipelineLayout bound_layout_ = VK_NULL_HANDLE;
  bool recording_ = true;
};

}  // namespace scoria::client
