#include "icd/rendering/draw_state.h"

#include <algorithm>
#include <utility>

#include "icd/commands/command_buffer.h"
#include "support/error.h"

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
    {VK_DYNAMIC_STATE_VIEWPORT, copy<&DrawState::viewport, &DrawState::more_viewports>},
    {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, copy<&DrawState::viewport, &DrawState::more_viewports>},
    {VK_DYNAMIC_STATE_SCISSOR, copy<&DrawState::scissor, &DrawState::more_scissors>},
    {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, copy<&DrawState::scissor, &DrawState::more_scissors>},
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
    {VK_DYNAMIC_STATE_LOGIC_OP_EXT, copy<&DrawState::logic_op>},
    {VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT, copy<&DrawState::written_colors>},
    {VK_DYNAMIC_STATE_LINE_STIPPLE_EXT, copy<&DrawState::stipple>},
    {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, copy<&DrawState::vertex_input>},
};

DrawState& state(CommandBuffer& commands) { return commands.draws().edit_dynamic_state(); }

void set_stencil(CommandBuffer& commands, VkStencilFaceFlags faces, uint8_t Stencil::*member, uint8_t value) {
  if (faces & VK_STENCIL_FACE_FRONT_BIT) state(commands).front_stencil.*member = value;
  if (faces & VK_STENCIL_FACE_BACK_BIT) state(commands).back_stencil.*member = value;
}

// Earlier draws may point to the old array, so it is never changed.
template <typename Value, size_t Count>
void set_some(Arena& arena, uint32_t first, std::span<const Value> values, Value& zeroth,
              const std::array<Value, Count>*& others) {
  check_viewport_count(uint64_t{first} + values.size());
  if (first == 0 && !values.empty()) {
    zeroth = values.front();
    values = values.subspan(1);
    first = 1;
  }
  if (values.empty()) return;
  auto* changed = arena.make<std::array<Value, Count>>(others ? *others : std::array<Value, Count>());
  std::ranges::copy(values, changed->begin() + first - 1);
  others = changed;
}

}  // namespace

void DrawState::set_patch_corners(uint32_t count) {
  if (count == 0 || count > ir::max_patch_vertices) {
    fail(ErrorKind::over_limit, "a patch has from 1 to {} control points, not {}", ir::max_patch_vertices, count);
  }
  patch_corners = count;
}

void DrawState::set_stipple(uint32_t factor, uint16_t pattern) {
  constexpr uint32_t max_factor = 256;
  stipple = {static_cast<uint16_t>(std::clamp(factor, 1U, max_factor)), pattern};
}

void DrawState::set_written_colors(std::span<const VkBool32> switches) {
  check_color_attachment_count(switches.size());
  written_colors = UINT8_MAX;
  for (size_t i = 0; i < switches.size(); ++i) written_colors ^= (switches[i] == VK_FALSE) << i;
}

void check_viewport_count(uint64_t count) {
  if (count > engine::max_viewports) {
    fail(ErrorKind::over_limit, "{} viewports or scissors are more than maxViewports, {}", count,
         engine::max_viewports);
  }
}

CopyState find_dynamic_state(VkDynamicState state) {
  for (const auto& [known, copy_state] : dynamic_states) {
    if (known == state) return copy_state;
  }
  fail(ErrorKind::unsupported, "Scoria does not support dynamic state {}", static_cast<int>(state));
}

void api::cmd_set_viewport(CommandBuffer& commands, uint32_t first, std::span<const VkViewport> viewports) {
  DrawState& set = state(commands);
  set_some(commands.arena(), first, viewports, set.viewport, set.more_viewports);
}

void api::cmd_set_viewport_with_count(CommandBuffer& commands, std::span<const VkViewport> viewports) {
  state(commands).more_viewports = nullptr;
  cmd_set_viewport(commands, 0, viewports);
}

void api::cmd_set_scissor(CommandBuffer& commands, uint32_t first, std::span<const VkRect2D> scissors) {
  DrawState& set = state(commands);
  set_some(commands.arena(), first, scissors, set.scissor, set.more_scissors);
}

void api::cmd_set_scissor_with_count(CommandBuffer& commands, std::span<const VkRect2D> scissors) {
  state(commands).more_scissors = nullptr;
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

void api::cmd_set_line_stipple(CommandBuffer& commands, uint32_t factor, uint16_t pattern) {
  state(commands).set_stipple(factor, pattern);
}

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

void api::cmd_set_logic_op(CommandBuffer& commands, VkLogicOp op) { state(commands).logic_op = op; }

void api::cmd_set_color_write_enable(CommandBuffer& commands, std::span<const VkBool32> switches) {
  state(commands).set_written_colors(switches);
}

void api::cmd_set_blend_constants(CommandBuffer& commands, const float constants[4]) {
  std::copy_n(constants, 4, state(commands).blend_constants.begin());
}

}  // namespace scoria::icd
