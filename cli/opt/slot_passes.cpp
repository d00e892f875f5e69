#include "cli/opt/slot_passes.h"

#include <vector>

#include "ir/passes/io/slot_passes.h"
#include "ir/passes/rewrite.h"
#include "ir/text/print.h"
#include "support/error.h"

namespace scoria::cli {
namespace {

using ir::get_entrypoint;
using ir::Shader;

constexpr Parameter slot = {.name = "slot", .words = ir::text::slot_words};
constexpr Parameter of_output[] = {slot};
constexpr Parameter of_varying[] = {slot, {.name = "next_stage", .words = ir::text::stage_words}};
constexpr Parameter of_compaction[] = {{"attachments"}, {"alpha_to_coverage", 1}};
constexpr Parameter of_clamp[] = {{"locations"}};
constexpr Parameter of_sprites[] = {{"locations", UINT8_MAX}, {"point_coord_is_system_value", 1}};
constexpr Parameter of_bitmap[] = {{"set"}, {"binding"}, {"component", 3}};
constexpr Parameter of_edge_flags[] = {{.name = "attribute", .words = ir::text::slot_words}};

// The stores to the chosen slot, or to all.
template <typename Change>
bool change_stores(Shader& shader, const Arguments& arguments, Change change) {
  const std::optional<uint32_t> chosen = arguments["slot"];
  return ir::rewrite_each(shader, get_entrypoint(shader), [&](ir::Builder&, ir::Instr& instr) {
    const bool is_store = instr.op == ir::Op::store_output || instr.op == ir::Op::store_vertex_output;
    return is_store && (!chosen || instr.get(ir::Imm::slot) == chosen) && change(instr);
  });
}

bool remove_varying(Shader& shader, const PassContext& context) {
  std::optional<ir::Stage> next_stage;
  if (const auto stage = context.arguments["next_stage"]) next_stage = static_cast<ir::Stage>(*stage);
  return change_stores(shader, context.arguments,
                       [&](ir::Instr& store) { return ir::remove_varying(store, next_stage); });
}

bool remove_sysval_output(Shader& shader, const PassContext& context) {
  return change_stores(shader, context.arguments, ir::remove_sysval_output);
}

bool kill_point_size(Shader& shader, const PassContext& /*context*/) {
  return ir::kill_point_size(shader, get_entrypoint(shader));
}

bool mark_captured_outputs(Shader& shader, const PassContext& /*context*/) {
  return ir::mark_captured_outputs(shader, get_entrypoint(shader));
}

bool compact_render_targets(Shader& shader, const PassContext& context) {
  const uint32_t mask = context.arguments["attachments"].value_or(UINT8_MAX);
  std::vector<uint32_t> attachments;
  for (uint32_t i = 0; i < ir::max_locations; ++i) {
    if (mask >> i & 1) attachments.push_back(i);
  }
  const bool alpha_to_coverage = context.arguments["alpha_to_coverage"] == 1U;
  if (alpha_to_coverage && attachments.size() == ir::max_locations) {
    fail(ErrorKind::over_limit, "alpha_to_coverage needs a location that no attachment takes");
  }
  return ir::compact_render_targets(shader, get_entrypoint(shader), {attachments, alpha_to_coverage});
}

bool clamp(Shader& shader, const PassContext& context) {
  const uint32_t locations = context.arguments["locations"].value_or(UINT32_MAX);
  return ir::lower_clamp_color_outputs(shader, get_entrypoint(shader), locations);
}

template <auto Pass>
bool replace_texcoords(Shader& shader, const PassContext& context) {
  const auto locations = static_cast<uint8_t>(context.arguments["locations"].value_or(UINT8_MAX));
  return Pass(shader, get_entrypoint(shader), locations, context.arguments["point_coord_is_system_value"] != 0U);
}

bool lower_bitmap(Shader& shader, const PassContext& context) {
  const auto number = [&](std::string_view name) { return context.arguments[name].value_or(0); };
  return ir::lower_bitmap(shader, get_entrypoint(shader), {number("set"), number("binding"), number("component")});
}

bool pass_edge_flags(Shader& shader, const PassContext& context) {
  const uint32_t attribute = context.arguments["attribute"].value_or(static_cast<uint32_t>(ir::Slot::edge_flag));
  return ir::lower_passthrough_edgeflags(shader, get_entrypoint(shader), static_cast<ir::Slot>(attribute));
}

bool fold_outputs(Shader& shader, const PassContext& context) {
  if (!context.producer) fail(ErrorKind::invalid_input, "fold_outputs_into_inputs needs --producer");
  return ir::fold_outputs_into_inputs(shader, get_entrypoint(shader), *context.producer);
}

bool remove_unread_outputs(Shader& shader, const PassContext& context) {
  return ir::remove_unread_outputs(shader, get_entrypoint(shader), context.consumer);
}

bool pack_varyings(Shader& shader, const PassContext& context) {
  if (!context.producer && !context.consumer) {
    fail(ErrorKind::invalid_input, "pack_varyings needs --producer or --consumer");
  }
  const std::string before = ir::print_shader(shader);
  if (context.consumer) ir::pack_varyings(shader, *context.consumer);
  if (context.producer) ir::pack_varyings(*context.producer, shader);
  return ir::print_shader(shader) != before;
}

constexpr IrForm inlined = IrForm::inlined;

constexpr NamedPass passes[] = {
    {"lower_texcoord_replace", "Make point sprites, while the inputs are variables", inlined,
     replace_texcoords<ir::lower_texcoord_replace>, of_sprites},
    {"lower_texcoord_replace_late", "Make point sprites, once the inputs are in slots", inlined,
     replace_texcoords<ir::lower_texcoord_replace_late>, of_sprites},
    {"lower_bitmap", "Discard where a mask texture is set", inlined, lower_bitmap, of_bitmap},
    {"lower_passthrough_edgeflags", "Copy an attribute to the edge flag", inlined, pass_edge_flags, of_edge_flags},
    {"compact_render_targets", "Keep and renumber the colours that have an attachment", inlined, compact_render_targets,
     of_compaction},
    {"lower_clamp_color_outputs", "Saturate stored colours", inlined, clamp, of_clamp},
    {"mark_captured_outputs", "Mark the stores that transform feedback captures", inlined, mark_captured_outputs},
    {"kill_point_size", "Stop the point size from feeding fixed function", inlined, kill_point_size},
    {"remove_sysval_output", "Stop outputs from feeding fixed function", inlined, remove_sysval_output, of_output},
    {"remove_varying", "Stop outputs from feeding the next stage", inlined, remove_varying, of_varying},
    {"fold_outputs_into_inputs", "Take the constant, duplicate and missing outputs of --producer", inlined,
     fold_outputs},
    {"remove_unread_outputs", "Remove the varyings that --consumer does not read", inlined, remove_unread_outputs},
    {"pack_varyings", "Pack the varyings shared with --producer or --consumer densely", inlined, pack_varyings},
};

}  // namespace

std::span<const NamedPass> named_slot_passes() { return passes; }

}  // namespace scoria::cli
