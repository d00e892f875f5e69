// VkCommandBuffer and VkCommandPool. Recording resolves all state into the engine's self-contained commands.
#pragma once

#include <array>

#include "engine/command_list.h"
#include "icd/api/pool.h"
#include "icd/commands/bound_state.h"

namespace scoria::icd {

class CommandBuffer : public PoolMember {
 public:
  using PushConstants = std::array<std::byte, ir::push_constant_bytes>;

  explicit CommandBuffer(const Device& device) : device_(device) {}

  const Device& device() const { return device_; }
  Arena& arena() { return list_.arena(); }
  BoundState& bound(VkPipelineBindPoint bind_point);
  PushConstants& push_constants() { return push_constants_; }

  void record(const engine::Command& command) { list_.add(command); }
  void record(const CommandBuffer& secondary) { list_.append(secondary.finished_list()); }
  void reset();

  // Recording commands return nothing, so the first failure is kept until the buffer is reset.
  void note_failure(VkResult result);
  // Throws ApiError with that failure's code.
  const engine::CommandList& finished_list() const;

 private:
  const Device& device_;
  engine::CommandList list_;
  BoundState compute_;
  PushConstants push_constants_ = {};
  VkResult failure_ = VK_SUCCESS;
};

}  // namespace scoria::icd
