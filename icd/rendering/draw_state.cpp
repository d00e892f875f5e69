#include "icd/rendering/draw_state.h"

#include <algorithm>
#include <utility>

#include "icd/api/failure.h"
#include "icd/commands/command_buffer.h"

namespace scoria::icd {
namespace {

using Stencil = engine::StencilState;

template <auto... members>
void copy(DrawState& to, const DrawState& from) {
  ((to.*members = from.*members), ...);
}

template <auto... members>
void copy_stencil(DrawState& to, const DrawState& from) {
  ((to.front_stencil.*members = from.front_stencil.*members), ...);
  ((to.back_stencil.*members = from.back_stencil.*members), ...);
}

constexpr std::pair<VkDynamicState, CopyState> dynamic_states[] = {
    {VK_DYNAMIC_STATE_VIEWPORT, copy<&DrawState::viewport>},
    {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, copy<&DrawState::viewport>},
    {VK_DYNAMIC_STATE_SCISSOR, copy<&DrawState::scissor>},
    {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, copy<&DrawState::scissor>},
    {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, copy<&DrawState::topology>},
    {VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, copy<&DrawState::primitive_restart>},
    {VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT, copy<&DrawState::patch_corners>},
    {VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, copy<&DrawState::discards_primitives>},
    {VK_DYNAMIC_STATE_CULL_MODE, copy<&DrawState::cull_mode>},
    {VK_DYNAMIC_STATE_FRONT_FACE, copy<&DrawState::front_face>},
    {VK_DYNAMIC_STATE_LINE_WIDTH, copy<&DrawState::line_width>},
    {VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, copy<&DrawState::biases_depth>},
    {VK_DYNAMIC_STATE_DEPTH_BIAS, copy<&DrawState::depth_bias>},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE, copy<&DrawState::tests_depth_bounds>},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS, copy<&DrawState::min_depth_bound, &DrawState::max_depth_bound>},
    {VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, copy<&DrawState::tests_depth>},
    {VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, copy<&DrawState::writes_depth>},
    {VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, copy<&DrawState::depth_compare>},
    {VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, copy<&DrawState::tests_stencil>},
    {VK_DYNAMIC_STATE_STENCIL_OP,
     copy_stencil<&Stencil::on_fail, &Stencil::on_pass, &Stencil::on_depth_fail, &Stencil::compare>},
    {VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, copy_stencil<&Stencil::compare_mask>},
    {VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, copy_stencil<&Stencil::write_mask>},
    {VK_DYNAMIC_STATE_STENCIL_REFERENCE, copy_stencil<&Stencil::reference>},
    {VK_DYNAMIC_STATE_BLEND_CONSTANTS, copy<&DrawState::blend_constants>},
};

DrawState& state(CommandBuffer& commands) { return commands.draws().edit_dynamic_state(); }

void set_stencil(CommandBuffer& commands, VkStencilFaceFlags faces, uint8_t Stencil::*member, uint8_t value) {
  if (faces & VK_STENCIL_FACE_FRONT_BIT) state(commands).front_stencil.*member = value;
  if (faces & VK_STENCIL_FACE_BACK_BIT) state(commands).back_stencil.*member = value;
}

template <typename Value>
const Value& only_one(uint32_t first, std::span<const Value> values) {
  if (first != 0 || values.size() != 1) fail_missing("multiple viewports");
  return values.front();
}

}  // namespace

void DrawState::set_patch_corners(uint32_t count) {
  if (count == 0 || count > ir::max_patch_vertices) {
    fail(ErrorKind::over_limit, "a patch has from 1 to {} control points, not {}", ir::max_patch_vertices, count);
  }
  patch_corners = count;
}

CopyState find_dynamic_state(VkDynamicState state) {
  for (const auto& [known, copy_state] : dynamic_states) {
    if (known == state) return copy_state;
  }
  fail(ErrorKind::unsupported, "Scoria does not support dynamic state {}", static_cast<int>(state));
}

void api::cmd_set_viewport(CommandBuffer& commands, uint32_t first, std::span<const VkViewport> viewports) {
  state(commands).viewport = only_one(first, viewports);
}

void api::cmd_set_viewport_with_count(CommandBuffer& commands, std::span<const VkViewport> viewports) {
  cmd_set_viewport(commands, 0, viewports);
}

void api::cmd_set_scissor(CommandBuffer& commands, uint32_t first, std::span<const VkRect2D> scissors) {
  state(commands).scissor = only_one(first, scissors);
}

void api::cmd_set_scissor_with_count(CommandBuffer& commands, std::span<const VkRect2D> scissors) {
  cmd_set_scissor(commands, 0, scissors);
}

void api::cmd_set_primitive_topology(CommandBuffer& commands, VkPrimitiveTopology topology) {
  state(commands).topology = topology;
}

void api::cmd_set_primitive_restart_enable(CommandBuffer& commands, VkBool32 on) {
  state(commands).primitive_restart = on;
}

void api::cmd_set_patch_control_points(CommandBuffer& commands, uint32_t count) {
  state(commands).set_patch_corners(count);
}

void api::cmd_set_rasterizer_discard_enable(CommandBuffer& commands, VkBool32 on) {
  state(commands).discards_primitives = on;
}

void api::cmd_set_cull_mode(CommandBuffer& commands, VkCullModeFlags mode) { state(commands).cull_mode = mode; }
void api::cmd_set_front_face(CommandBuffer& commands, VkFrontFace face) { state(commands).front_face = face; }
void api::cmd_set_line_width(CommandBuffer& commands, float width) { state(commands).line_width = width; }
void api::cmd_set_depth_bias_enable(CommandBuffer& commands, VkBool32 on) { state(commands).biases_depth = on; }

void api::cmd_set_depth_bias(CommandBuffer& commands, float constant, float clamp, float slope) {
  state(commands).depth_bias = {.constant = constant, .clamp = clamp, .slope = slope};
}

void api::cmd_set_depth_bounds_test_enable(CommandBuffer& commands, VkBool32 on) {
  state(commands).tests_depth_bounds = on;
}

void api::cmd_set_depth_bounds(CommandBuffer& commands, float min, float max) {
  state(commands).min_depth_bound = min;
  state(commands).max_depth_bound = max;
}

void api::cmd_set_depth_test_enable(CommandBuffer& commands, VkBool32 on) { state(commands).tests_depth = on; }
void api::cmd_set_depth_write_enable(CommandBuffer& commands, VkBool32 on) { state(commands).writes_depth = on; }
void api::cmd_set_depth_compare_op(CommandBuffer& commands, VkCompareOp op) { state(commands).depth_compare = op; }
void api::cmd_set_stencil_test_enable(CommandBuffer& commands, VkBool32 on) { state(commands).tests_stencil = on; }

void api::cmd_set_stencil_op(CommandBuffer& commands, VkStencilFaceFlags faces, VkStencilOp on_fail,
                             VkStencilOp on_pass, VkStencilOp on_depth_fail, VkCompareOp compare) {
  set_stencil(commands, faces, &Stencil::on_fail, on_fail);
  set_stencil(commands, faces, &Stencil::on_pass, on_pass);
  set_stencil(commands, faces, &Stencil::on_depth_fail, on_depth_fail);
  set_stencil(commands, faces, &Stencil::compare, compare);
}

void api::cmd_set_stencil_compare_mask(CommandBuffer& commands, VkStencilFaceFlags faces, uint32_t mask) {
  set_stencil(commands, faces, &Stencil::compare_mask, mask);
}

void api::cmd_set_stencil_write_mask(CommandBuffer& commands, VkStencilFaceFlags faces, uint32_t mask) {
  set_stencil(commands, faces, &Stencil::write_mask, mask);
}

void api::cmd_set_stencil_reference(CommandBuffer& commands, VkStencilFaceFlags faces, uint32_t reference) {
  set_stencil(commands, faces, &Stencil::reference, reference);
}

void api::cmd_set_blend_constants(CommandBuffer& commands, const float constants[4]) {
  std::copy_n(constants, 4, state(commands).blend_constants.begin());
}

}  // namespace scoria::icd
