#include "icd/rendering/draw_recorder.h"

#include <cstring>

#include "engine/raster/vertices/splitter.h"
#include "engine/raster/vertices/vertex_input.h"
#include "icd/pipelines/graphics_pipeline.h"
#include "icd/rendering/vertex_input.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

// Padding can only make equal things look different, which costs a copy.
bool same_bytes(const void* a, const void* b, size_t size) { return std::memcmp(a, b, size) == 0; }

}  // namespace

fixed_function::VertexBuffer& DrawRecorder::vertex_buffer(uint32_t binding) {
  check_vertex_binding(binding);
  return vertex_buffers_[binding];
}

const engine::Draw& DrawRecorder::prepare(const BoundState& bound, const PushConstants& push_constants, Arena& arena) {
  const Pipeline& pipeline = bound.pipeline();
  last_.code = &pipeline.graphics_code();
  update_state(pipeline.graphics_state(), arena);
  update_resources(bound.tables(), push_constants, arena);
  update_vertex_buffers(pipeline.graphics_state(), arena);
  return last_;
}

void DrawRecorder::update_state(const GraphicsPipelineState& pipeline, Arena& arena) {
  if (state_is_for_ == &pipeline) return;
  const engine::RasterState state = pipeline.raster_state(dynamic_state_);
  if (!last_.state || !same_bytes(last_.state, &state, sizeof state)) {
    last_.state = arena.make<engine::RasterState>(state);
  }
  engine::input_topology(last_);  // Refuses now what would lose the device later.
  state_is_for_ = &pipeline;
}

void DrawRecorder::update_resources(const BoundState::Tables& tables, const PushConstants& push_constants,
                                    Arena& arena) {
  const codegen::DispatchState* last = last_.resources;
  if (last && same_bytes(&last->tables, &tables, sizeof tables) && last->push_constants == push_constants) return;
  last_.resources = new (arena.allocate(sizeof(codegen::DispatchState), alignof(codegen::DispatchState)))
      codegen::DispatchState{.tables = tables, .push_constants = push_constants};
}

void DrawRecorder::update_vertex_buffers(const GraphicsPipelineState& pipeline, Arena& arena) {
  const engine::VertexInput* input = last_.state->vertex_input;
  const size_t count = input ? input->binding_count : pipeline.strides.size();
  const auto wanted = [&](size_t binding) {
    fixed_function::VertexBuffer buffer = vertex_buffers_[binding];
    if (!pipeline.has_dynamic_strides) buffer.stride = pipeline.strides[binding];
    return buffer;
  };
  bool same = count <= last_binding_count_;
  for (size_t i = 0; same && i < count; ++i) {
    const fixed_function::VertexBuffer buffer = wanted(i);
    same = same_bytes(&last_.vertex_buffers[i], &buffer, sizeof buffer);
  }
  if (same) return;
  const std::span copy = arena.make_array<fixed_function::VertexBuffer>(count);
  for (size_t i = 0; i < count; ++i) copy[i] = wanted(i);
  last_.vertex_buffers = copy.data();
  last_binding_count_ = count;
}

}  // namespace scoria::icd
