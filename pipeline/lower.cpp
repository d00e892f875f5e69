// Only the shared form is made with rewrites that may change a float's bits. So a shader gives the same bits in every
// pipeline, as Vulkan's rules of invariance ask.
#include "pipeline/lower.h"

#include <algorithm>
#include <bit>

#include "codegen/emulation.h"
#include "fixed_function/formats/format.h"
#include "fixed_function/stages/fuse.h"
#include "fixed_function/stages/unfused.h"
#include "fixed_function/stages/vertex_fetch.h"
#include "ir/passes/io/passes.h"
#include "ir/passes/io/slot_passes.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/lower/ycbcr.h"
#include "ir/passes/optimize/passes.h"
#include "pipeline/options.h"
#include "pipeline/primitive_stages.h"
#include "pipeline/registry.h"
#include "support/bits.h"

// Runs a pass under its own name, on `shader` and any further arguments.
#define RUN(pass, ...) runner.run(#pass, shader, [&] { return ir::pass(shader __VA_OPT__(, ) __VA_ARGS__); })

namespace scoria::pipeline {
namespace {

using fixed_function::ColorState;
using fixed_function::Numeric;

void sweep(ir::Shader& shader, ir::PassRunner& runner) {
  if (RUN(remove_dead_code, ir::get_entrypoint(shader))) RUN(remove_dead_variables);
}

// Blending into a UNORM attachment must see its source in [0, 1].
bool needs_clamp(const ColorState& color) {
  const Numeric numeric = fixed_function::format_of(color.format).numeric;
  return color.blends() && (numeric == Numeric::unorm || numeric == Numeric::srgb);
}

void apply_fragment_state(ir::Shader& shader, const GraphicsState& state, const Options& options,
                          ir::PassRunner& runner) {
  ir::Impl& impl = ir::get_entrypoint(shader);
  std::vector<uint32_t> attachments;
  uint32_t clamped = 0;
  for (const ColorState& color : state.fragment.colors) {
    if (options.clamp_color || needs_clamp(color)) clamped |= 1U << attachments.size();
    attachments.push_back(color.attachment);
  }
  const bool compacted = RUN(compact_render_targets, impl, {attachments, state.fragment.alpha_to_coverage != 0});
  if (clamped != 0) RUN(lower_clamp_color_outputs, impl, clamped);
  const bool has_sprites = state.draws_points && options.point_sprite != 0 &&
                           RUN(lower_texcoord_replace_late, impl, options.point_sprite, true);
  if (compacted || has_sprites) sweep(shader, runner);
}

void fold_inputs(ir::Shader& shader, const ir::Shader& producer, ir::PassRunner& runner) {
  ir::Impl& impl = ir::get_entrypoint(shader);
  if (!RUN(fold_outputs_into_inputs, impl, producer)) return;
  RUN(simplify, impl);
  sweep(shader, runner);
}

// With no consumer, or a fragment shader, the rasterizer is next.
void trim_outputs(ir::Shader& shader, const ir::Shader* consumer, const GraphicsState& state, ir::PassRunner& runner) {
  ir::Impl& impl = ir::get_entrypoint(shader);
  const bool feeds_rasterizer = !consumer || consumer->info.stage == ir::Stage::fragment;
  if (feeds_rasterizer && !shader.captures.empty()) RUN(mark_captured_outputs, impl);
  if (state.keeps_outputs) return;
  const bool killed = feeds_rasterizer && !state.draws_points && RUN(kill_point_size, impl);
  if (RUN(remove_unread_outputs, impl, consumer) || killed) sweep(shader, runner);
}

uint32_t pack(ir::Shader& producer, ir::Shader& consumer, bool flat_apart, ir::PassRunner& runner) {
  uint32_t locations = 0;
  runner.run("pack_varyings", consumer, [&] {
    locations = ir::pack_varyings(producer, consumer, flat_apart);
    return true;
  });
  runner.run("pack_varyings", producer, [] { return true; });
  return locations;
}

bool does_nothing(const ir::Shader& shader) {
  const ir::Block& body = ir::get_entrypoint(shader).body;
  return body.first == body.last;
}

// Returns how many locations the fragment shader reads.
uint32_t link(Shaders& shaders, const GraphicsState& state, bool flat_apart, ir::PassRunner& runner) {
  for (size_t i = 1; i < shaders.size(); ++i) fold_inputs(*shaders[i], *shaders[i - 1], runner);
  const auto ends_in_fragment_stage = [&] { return shaders.back()->info.stage == ir::Stage::fragment; };
  if (shaders.size() > 1 && ends_in_fragment_stage() && does_nothing(*shaders.back())) shaders.pop_back();
  if (!ends_in_fragment_stage()) trim_outputs(*shaders.back(), nullptr, state, runner);

  uint32_t varying_rows = 0;
  for (size_t i = shaders.size() - 1; i > 0; --i) {
    trim_outputs(*shaders[i - 1], shaders[i].get(), state, runner);
    if (shaders[i]->info.stage != ir::Stage::fragment) continue;
    varying_rows = pack(*shaders[i - 1], *shaders[i], flat_apart, runner);
  }
  return varying_rows;
}

void leave_unfused(ir::Shader& shader, const GraphicsState& state, uint32_t varying_rows,
                   const codegen::Backend& backend, fixed_function::StageInterface& interface, ir::PassRunner& runner) {
  if (shader.info.stage == ir::Stage::fragment) {
    runner.run("settle_fragment_outputs", shader,
               [&] { return fixed_function::settle_fragment_outputs(shader, state.fragment, interface); });
    return;
  }
  runner.run("settle_vertex_outputs", shader,
             [&] { return fixed_function::settle_vertex_outputs(shader, varying_rows, interface); });
  if (state.vertex.is_dynamic != 0) {
    interface.fetched_locations = fixed_function::input_locations(ir::get_entrypoint(shader).body);
  }
  if (const auto& fetch = backend.emulation()->emulation_info().vertex_fetch) {
    const codegen::TargetInfo& target = backend.info();
    const fixed_function::VertexBuffers buffers = {fetch->first_handle, target.buffer_descriptor_size,
                                                   fetch->first_stride};
    runner.run("lower_vertex_fetch", shader,
               [&] { return fixed_function::lower_vertex_fetch(shader, state.vertex, buffers, target.lowering); });
  }
  RUN(remove_dead_code, ir::get_entrypoint(shader));
}

// What passes into each stage that has primitives for inputs, and out of a control shader that is alone. It has an
// entry past the last stage.
using Boundaries = std::vector<std::optional<ir::PassedSlots>>;

Boundaries find_boundaries(const Shaders& shaders) {
  Boundaries boundaries(shaders.size() + 1);
  for (size_t i = 0; i < shaders.size(); ++i) {
    const ir::Stage stage = shaders[i]->info.stage;
    if (stage == ir::Stage::vertex || stage == ir::Stage::fragment) continue;
    boundaries[i] = ir::find_passed_slots(i > 0 ? shaders[i - 1].get() : nullptr, shaders[i].get());
  }
  if (shaders.back()->info.stage == ir::Stage::tessellation_control) {
    boundaries.back() = ir::find_passed_slots(shaders.back().get(), nullptr);
  }
  return boundaries;
}

// `around` starts with the boundary before the shader.
void fuse(ir::Shader& shader, const GraphicsState& state, std::span<const std::optional<ir::PassedSlots>> around,
          uint32_t varying_rows, const ir::AluOptions& alu, fixed_function::StageInterface& interface,
          ir::PassRunner& runner) {
  using namespace fixed_function;
  const auto run = [&](std::string_view name, auto fuse_stage, const auto&... arguments) {
    runner.run(name, shader, [&] {
      fuse_stage(shader, arguments..., alu, interface);
      return true;
    });
  };
  const NextStage next = {varying_rows, around[1] ? std::optional(around[1]->vertex) : std::nullopt};
  const uint32_t vertices = shader.info.output_vertices;
  switch (shader.info.stage) {
    case ir::Stage::vertex: return run("fuse_vertex_stage", fuse_vertex_stage, state.vertex, next);
    case ir::Stage::tessellation_control:
      return run("fuse_control_stage", fuse_control_stage, around[0]->vertex, Patch{*around[1], vertices});
    case ir::Stage::tessellation_evaluation:
      return run("fuse_evaluation_stage", fuse_evaluation_stage, Patch{*around[0], vertices}, next);
    case ir::Stage::geometry:
      run("fuse_geometry_stage", fuse_geometry_stage, around[0]->vertex, varying_rows);
      RUN(variables_to_ssa, ir::get_entrypoint(shader));
      RUN(simplify, ir::get_entrypoint(shader));
      RUN(remove_dead_code, ir::get_entrypoint(shader));
      RUN(remove_dead_variables);
      return;
    default: return run("fuse_fragment_stage", fuse_fragment_stage, state.fragment);
  }
}

}  // namespace

void lower_to_shared_form(ir::Shader& shader, std::string_view option_list, const ir::LoweringOptions& target,
                          ir::PassRunner& runner) {
  const Options options = parse_options(option_list);
  RUN(lower_returns);
  RUN(inline_functions);
  ir::Impl& impl = ir::get_entrypoint(shader);
  if (shader.info.stage == ir::Stage::fragment) RUN(lower_terminate, impl);
  RUN(remove_dead_variables);

  if (options.no_contraction) RUN(mark_floats_exact, impl);
  RUN(propagate_invariant, impl);
  RUN(lower_io_to_temporaries, impl, {.outputs = true, .inputs = false});
  RUN(lower_system_values, impl, target.system_values);
  if (shader.info.stage != ir::Stage::compute) RUN(lower_io_to_slots, impl);
  // Only the layout tells which loads may run early.
  ir::optimize(shader, impl, runner, {.unroll = !options.no_unroll, .speculate_buffer_loads = false});
  RUN(remove_dead_variables);
}

void lower_to_target(ir::Shader& shader, std::span<const ir::BindingLayout> bindings, const ir::LoweringOptions& target,
                     ir::PassRunner& runner) {
  ir::Impl& impl = ir::get_entrypoint(shader);
  RUN(pin_partially_bound_loads, impl, bindings);
  bool changed = RUN(flatten_branches, impl);
  changed |= RUN(lower_ycbcr, impl, bindings);
  changed |= RUN(lower_pointers, impl, bindings);
  changed |= RUN(lower_alu, impl, target.alu);
  if (changed) {
    RUN(simplify, impl);
    RUN(merge_accesses, impl);
    RUN(remove_dead_code, impl);
  }
  RUN(gather_info, impl);
}

void lower_shader(ir::Shader& shader, const Key& key, const ir::LoweringOptions& target, ir::PassRunner& runner) {
  lower_to_shared_form(shader, key.options, target, runner);
  lower_to_target(shader, key.bindings, target, runner);
}

fixed_function::StageInterface lower_graphics_stages(Shaders& shaders, const Key& key,
                                                     const ir::LoweringOptions& target, ir::PassRunner& runner) {
  merge_tessellation_modes(shaders);
  GraphicsState state = key.graphics;
  state.draws_points |= std::ranges::any_of(shaders, [](const auto& shader) { return makes_points(*shader); });
  if (shaders.back()->info.stage == ir::Stage::fragment) {
    apply_fragment_state(*shaders.back(), state, parse_options(key.options), runner);
  }
  const codegen::Backend& backend = find_backend(key.target);
  // Hardware shades whole locations flat.
  uint32_t varying_rows = link(shaders, state, backend.emulation() != nullptr, runner);
  const Boundaries boundaries = find_boundaries(shaders);

  fixed_function::StageInterface interface;
  for (size_t i = 0; i < shaders.size(); ++i) {
    ir::Shader& shader = *shaders[i];
    lower_to_target(shader, key.bindings, target, runner);
    if (state.keeps_outputs) varying_rows = std::bit_width(shader.info.outputs_written & bit_mask(ir::max_locations));
    if (backend.emulation()) {
      leave_unfused(shader, state, varying_rows, backend, interface, runner);
    } else {
      fuse(shader, state, std::span(boundaries).subspan(i), varying_rows, target.alu, interface, runner);
    }
    RUN(gather_info, ir::get_entrypoint(shader));
  }
  return interface;
}

}  // namespace scoria::pipeline
