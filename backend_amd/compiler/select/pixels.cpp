// The inputs of a pixel shader, and its helper lanes.
//
// A shader that looks across quads runs in whole-quad mode to its end. Helpers are taken out of exec only round writes
// to memory, and for the exports.
#include <bit>

#include "backend_amd/compiler/select/selection.h"
#include "ir/image.h"
#include "ir/walk.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

using ir::SystemValue;

bool is_linear(const Instr& load) {
  return static_cast<ir::Interpolation>(load.get(ir::Imm::interpolation)) == ir::Interpolation::linear;
}

Arg pixel_input(Selection& s, PixelInput input, uint32_t next = 0) {
  const unsigned size = input == PixelInput::perspective_pull ? 3 : input < PixelInput::line_stipple ? 2 : 1;
  return system_input(s, Bank::vector, static_cast<uint32_t>(input) + next, size);
}

// What is linear in the framebuffer, and so may be carried from the centre to any offset.
Arg plane_values(Selection& s, bool linear) {
  return pixel_input(s, linear ? PixelInput::linear_center : PixelInput::perspective_pull);
}

Arg barycentrics_at_offset(Selection& s, const Instr& load) {
  using enum Opcode;
  const bool linear = is_linear(load);
  const Arg center = plane_values(s, linear);
  std::array<Arg, 3> moved = {center.part(0), center.part(1), center.part(2)};
  for (size_t axis = 0; axis < 2; ++axis) {
    const Arg step = s.op(v_add_f32, {s.operand_of(load, axis), float_word(-0.5)});
    const Arg gradients = (linear ? s.linear_gradients : s.pull_gradients)[axis];
    for (unsigned i = 0; i < center.size; ++i) moved[i] = s.op(v_fma_f32, {gradients.part(i), step, moved[i]});
  }
  if (!linear) {
    const Arg w = s.op(v_rcp_f32, {moved[2]});
    for (size_t i = 0; i < 2; ++i) moved[i] = s.op(v_mul_f32, {moved[i], w});
  }
  return s.join_in_vgprs(std::span(moved).first(2));
}

Arg barycentrics(Selection& s, const Instr& load) {
  const std::optional<ir::SamplePlace> place = interpolation_place(load);
  const PixelInput first = is_linear(load) ? PixelInput::linear_sample : PixelInput::perspective_sample;
  if (place) return pixel_input(s, first, (static_cast<uint32_t>(*place) + 1) % 3);  // The sample comes first.
  return s.recent.get({Recent::barycentrics, load.operand(0), load.operand(1)->id * 2ULL + is_linear(load)},
                      [&] { return barycentrics_at_offset(s, load); });
}

// P0, P10 and P20, in the first three lanes of each quad. It writes a quad's inactive lanes too.
Arg load_parameter(Selection& s, uint32_t attribute, uint32_t component) {
  const Arg result = s.new_vgprs();
  codegen::Tuple& tuple = s.program.tuples_of(Bank::vector).back();
  tuple.lanes = s.divergent_depth == 0 ? codegen::Lanes::active : codegen::Lanes::all;
  tuple.spillable = s.divergent_depth == 0;
  Inst& load = s.emit(Opcode::lds_param_load, result);
  load.immediate = static_cast<int32_t>(attribute * 4 + component);
  load.freedom = Inst::Freedom::past_stores;
  return result;
}

Arg interpolate(Selection& s, Arg weights, uint32_t attribute, uint32_t component) {
  const Arg parameter = load_parameter(s, attribute, component);
  const Arg partial = s.op(Opcode::v_interp_p10_f32, {parameter, weights.part(0), parameter});
  return s.op(Opcode::v_interp_p2_f32, {parameter, weights.part(1), partial});
}

Arg flat(Selection& s, uint32_t attribute, uint32_t component) {
  return s.move_across_lanes(load_parameter(s, attribute, component), Dpp::quad_perm(0, 0, 0, 0));
}

uint32_t extra_attribute_of(SystemValue which) {
  if (which == SystemValue::point_coord) return extra_attribute::point_coord;
  return which == SystemValue::primitive_id || which == SystemValue::viewport_index ? +extra_attribute::primitive : 0U;
}

struct Needs {
  bool whole_quads = false;
  bool helper_test = false;
  std::array<bool, 2> offsets = {};  // Perspective, and linear.
};

// Also fills in the parameters that describe the attributes.
Needs survey(Selection& s) {
  Needs needs = {.whole_quads = s.shader.info.uses_subgroup_operations};
  Parameters& parameters = s.program.parameters;
  ir::for_each_instr(get_entrypoint(s.shader).body, [&](const Instr& instr) {
    if (instr.op == Op::load_input || instr.op == Op::load_interpolated) {
      if (!is_location(instr.slot())) fail(ErrorKind::unsupported, "the AMD device has no such fragment input");
      parameters.attributes = std::max(parameters.attributes, instr.get(ir::Imm::slot) + 1);
      if (instr.op == Op::load_input) parameters.flat_attributes |= 1U << instr.get(ir::Imm::slot);
      if (instr.op == Op::load_interpolated) needs.offsets[is_linear(instr)] |= !interpolation_place(instr);
    } else if (instr.op == Op::system_value) {
      parameters.extra_attributes |= extra_attribute_of(instr.system_value());
    } else if (instr.op == Op::image_read) {
      const ir::ImageAction action = ir::ImageOperation::of(instr).action;
      needs.whole_quads |= action <= ir::ImageAction::sample_bias || action == ir::ImageAction::query_level;
    }
    needs.whole_quads |=
        instr.op == Op::derivative || (instr.op == Op::store_output && instr.slot() == ir::Slot::dual_source);
    needs.helper_test |= instr.op == Op::demote || instr.op == Op::is_helper;
  });
  return needs;
}

}  // namespace

void begin_pixel_shader(Selection& s) {
  const Needs needs = survey(s);
  const bool has_attributes = s.program.parameters.attributes != 0 || s.program.parameters.extra_attributes != 0;
  if (has_attributes) s.copy(hardware(m0), system_input(s, Bank::scalar, 0));
  if (needs.whole_quads || has_attributes || needs.helper_test) s.alive = s.in_sgprs(s.exec_mask());
  if (needs.whole_quads || has_attributes) s.emit_for_masks(Opcode::s_wqm_b32, s.exec_mask(), {s.exec_mask()});

  // Quads are whole only here, and an offset may be used anywhere.
  for (const bool linear : {false, true}) {
    for (size_t axis = 0; needs.offsets[linear] && axis < 2; ++axis) {
      const Arg center = plane_values(s, linear);
      const Arg gradients = (linear ? s.linear_gradients : s.pull_gradients)[axis] = s.new_vgprs(center.size);
      for (unsigned i = 0; i < center.size; ++i) {
        s.copy(gradients.part(i), derivative(s, center.part(i), static_cast<ir::Derivative>(axis)));
      }
    }
  }
}

Arg select_pixel_value(Selection& s, const Instr& instr) {
  using enum Opcode;
  const uint32_t component = instr.get(ir::Imm::component);
  const Parameters& parameters = s.program.parameters;
  const auto sample_id = [&] { return bit_field(s, pixel_input(s, PixelInput::ancillary), 8, 4); };
  const uint32_t primitive = parameters.attributes + (parameters.extra_attributes & extra_attribute::point_coord);
  switch (instr.system_value()) {
    case SystemValue::frag_coord: {
      const Arg position = pixel_input(s, PixelInput::position_x, component);
      return component == 3 ? s.op(v_rcp_f32, {position}) : position;
    }
    case SystemValue::front_facing:
      return choose(s, compare(s, Op::flt, word(0), pixel_input(s, PixelInput::front_face)), word(1), word(0));
    case SystemValue::point_coord:
      return interpolate(s, pixel_input(s, PixelInput::perspective_center), parameters.attributes, component);
    case SystemValue::primitive_id: return flat(s, primitive, 0);
    case SystemValue::viewport_index: return flat(s, primitive, 1);
    case SystemValue::layer: return bit_field(s, pixel_input(s, PixelInput::ancillary), 16, 13);
    case SystemValue::sample_id: return sample_id();
    case SystemValue::sample_mask_in: {
      const Arg coverage = pixel_input(s, PixelInput::sample_coverage);
      if (!s.shader.info.runs_per_sample) return coverage;
      return s.op(v_and_b32, {s.op(v_lshlrev_b32, {sample_id(), word(1)}), coverage});
    }
    case SystemValue::sample_position: return s.op(v_fract_f32, {pixel_input(s, PixelInput::position_x, component)});
    case SystemValue::centroid_position: return {};  // It only names a pair of barycentrics.
    default: fail(ErrorKind::unsupported, "the shader reads a built-in that fragment shaders do not have");
  }
}

Arg select_attribute(Selection& s, const Instr& instr) {
  if (s.program.parameters.stage != HardwareStage::pixel) {
    fail(ErrorKind::internal, "a vertex shader's attributes must be lowered to loads before it is compiled");
  }
  const uint32_t attribute = instr.get(ir::Imm::slot);
  const uint32_t component = instr.get(ir::Imm::component);
  if (instr.op == Op::load_input) return flat(s, attribute, component);
  return interpolate(s, barycentrics(s, instr), attribute, component);
}

Arg derivative(Selection& s, Arg value, ir::Derivative which) {
  // The lanes that are subtracted, and those that they are subtracted from.
  static constexpr std::array<std::array<uint32_t, 2>, 4> patterns = {{
      {Dpp::quad_perm(0, 0, 0, 0), Dpp::quad_perm(1, 1, 1, 1)},
      {Dpp::quad_perm(0, 0, 0, 0), Dpp::quad_perm(2, 2, 2, 2)},
      {Dpp::quad_perm(0, 0, 2, 2), Dpp::quad_perm(1, 1, 3, 3)},
      {Dpp::quad_perm(0, 1, 0, 1), Dpp::quad_perm(2, 3, 2, 3)},
  }};
  const auto [near, far] = patterns[static_cast<size_t>(which)];
  const Arg source = s.in_vgprs(value);
  const Arg result = s.op(Opcode::v_sub_f32, {source, s.move_across_lanes(source, near)});
  s.last().dpp = {.kind = Dpp::Kind::dpp16, .bound_ctrl = true, .fetch_inactive = true, .control = far};
  return result;
}

void demote(Selection& s, Arg lanes) {
  if (!s.all_discarded) s.all_discarded = s.program.new_label();
  s.emit_for_masks(Opcode::s_and_not1_b32, s.alive, {s.alive, lanes});
  s.wave_branch(Opcode::s_cbranch_scc0, *s.all_discarded);
}

WithoutHelpers::WithoutHelpers(Selection& selection, bool applies) : s_(selection) {
  if (applies && s_.alive) saved_ = s_.mask_op(Opcode::s_and_saveexec_b32, {s_.alive});
}

void WithoutHelpers::end() {
  if (saved_) s_.copy(s_.exec_mask(), saved_);
}

}  // namespace scoria::amd
