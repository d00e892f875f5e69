// Turns what is bound and set in a command buffer into the engine's draws.
//
// A draw points to copies of that state in the command buffer's arena. A new copy is made only of a part that differs
// from the last draw's, so the engine can tell by the pointers what has changed.
#pragma once

#include <array>
#include <span>

#include "icd/commands/bound_state.h"
#include "icd/rendering/draw_state.h"

namespace scoria::icd {

struct GraphicsPipelineState;

class DrawRecorder {
 public:
  DrawState& edit_dynamic_state() {
    state_is_for_ = nullptr;
    return dynamic_state_;
  }
  // Throws Error if there is no such binding.
  fixed_function::VertexBuffer& vertex_buffer(uint32_t binding);
  engine::IndexBuffer& index_buffer() { return index_buffer_; }
  engine::FeedbackBuffers& feedback_buffers() { return feedback_buffers_; }

  // A draw of nothing, with all the state but the index buffer.
  const engine::Draw& prepare(const BoundState& bound, const PushConstants& push_constants, Arena& arena);

 private:
  using VertexBuffers = std::array<fixed_function::VertexBuffer, fixed_function::max_vertex_bindings>;

  void update_state(const GraphicsPipelineState& pipeline, Arena& arena);
  void update_resources(const BoundState::Tables& tables, const PushConstants& push_constants, Arena& arena);
  void update_vertex_buffers(const GraphicsPipelineState& pipeline, Arena& arena);

  DrawState dynamic_state_;
  VertexBuffers vertex_buffers_ = {};
  engine::IndexBuffer index_buffer_;
  engine::FeedbackBuffers feedback_buffers_;

  engine::Draw last_;
  const GraphicsPipelineState* state_is_for_ = nullptr;  // Null if the dynamic state was set after `last_`.
  size_t last_binding_count_ = 0;
};

}  // namespace scoria::icd
