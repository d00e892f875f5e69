// VkCommandBuffer and VkCommandPool. Recording resolves all state into the engine's self-contained commands.
#pragma once

#include <array>

#include "engine/command_list.h"
#include "icd/api/pool.h"
#include "icd/commands/bound_state.h"
#include "icd/rendering/draw_recorder.h"
#include "icd/rendering/render_pass.h"

namespace scoria::icd {

class CommandBuffer : public PoolMember {
 public:
  CommandBuffer(const Device& device, VkCommandBufferLevel level) : device_(device), level_(level) {}

  const Device& device() const { return device_; }
  Arena& arena() { return list_.arena(); }
  BoundState& bound(VkPipelineBindPoint bind_point);
  PushConstants& push_constants() { return push_constants_; }
  DrawRecorder& draws() { return draws_; }
  Rendering& rendering() { return rendering_; }
  RenderPassInstance& render_pass() { return render_pass_; }

  void record(const engine::Command& command) { list_.add(command); }
  void record(const CommandBuffer& secondary);
  template <typename Operation>
  void record_transfer(const Operation& operation) {
    record(engine::command::Transfer<Operation>{arena().make<Operation>(operation)});
  }
  void reset();
  void begin(const VkCommandBufferBeginInfo& info);

  // Recording commands return nothing, so the first failure is kept until the buffer is reset.
  void note_failure(VkResult result);
  // Throws ApiError with that failure's code.
  const engine::CommandList& finished_list() const;

 private:
  const Device& device_;
  VkCommandBufferLevel level_;
  engine::CommandList list_;
  BoundState compute_;
  BoundState graphics_;
  PushConstants push_constants_ = {};
  DrawRecorder draws_;
  Rendering rendering_;
  RenderPassInstance render_pass_;
  VkResult failure_ = VK_SUCCESS;
};

}  // namespace scoria::icd
