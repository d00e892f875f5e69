// The inputs of a pixel shader, and its helper lanes. A thread shades one primitive, so what is flat is a scalar.
#include "backend_intel/compiler/select/messages.h"
#include "backend_intel/isa/graphics_messages.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

using ir::SystemValue;

bool is_linear(const Instr& load) {
  return static_cast<ir::Interpolation>(load.get(ir::Imm::interpolation)) == ir::Interpolation::linear;
}

// Nothing, if they must come from the pixel interpolator.
std::optional<PixelInput> barycentrics_of(const Instr& load) {
  const std::optional<ir::SamplePlace> place = interpolation_place(load);
  if (!place) return std::nullopt;
  const PixelInput center = is_linear(load) ? PixelInput::linear_center : PixelInput::perspective_center;
  return static_cast<PixelInput>(static_cast<unsigned>(center) + static_cast<unsigned>(*place));
}

uint32_t attribute_of(const Instr& instr) {
  if (instr.op == Op::system_value) {
    return instr.system_value() == SystemValue::point_coord ? attribute::point_coord : attribute::primitive_id;
  }
  if (!is_location(instr.slot())) fail(ErrorKind::unsupported, "the Intel device has no such fragment input");
  return instr.get(ir::Imm::slot) + (instr.op == Op::load_input ? +attribute::flat : 0U);
}

Arg pixel_input(const Selection& s, PixelInput input) { return payload_register(s.parameters.register_of(input)); }

Arg plane_of(const Selection& s, const Instr& instr) {
  const uint32_t index = index_in(s.parameters.attributes, attribute_of(instr));
  return payload_register(s.parameters.first_input_register() + 2 * index).part(4 * instr.get(ir::Imm::component));
}

using Weights = std::array<Arg, 2>;

// Each eight lanes have a register of i and then one of j.
Arg gather_weights(Selection& s, Arg registers) {
  const Arg weights = s.new_lanes(2);
  for (uint8_t first = 0; first < s.width(); first += register_dwords) {
    for (unsigned i = 0; i < 2; ++i) {
      s.copy(weights.part(i), registers);
      s.restrict_last(first, register_dwords);
      s.last().src[0] = registers.at(8 * first + i * register_bytes);
    }
  }
  return weights;
}

Weights given_weights(Selection& s, PixelInput input) {
  const Arg registers = pixel_input(s, input);
  if (s.width() == register_dwords) return {registers, registers.at(register_bytes)};
  const Arg weights =
      s.recent.get({Recent::barycentric, nullptr, registers.number}, [&] { return gather_weights(s, registers); });
  return {weights.part(0), weights.part(1)};
}

Arg sixteenths_from_center(Selection& s, Arg position) {
  const Arg scaled = s.op(Opcode::mad, Type::f, float_immediate(-8), position, float_immediate(16));
  const Arg whole = s.convert(Type::d, s.op(Opcode::rndd, Type::f, scaled).as(Type::f));
  return extreme(s, Condition::lt, Type::d, whole, immediate(7));
}

Weights weights_at_offset(Selection& s, const Instr& load) {
  const uint64_t detail = load.operand(1)->id * 2ULL + is_linear(load);
  const Arg weights = s.recent.get({Recent::barycentric, load.operand(0), detail}, [&] {
    const Arg offsets = s.join(
        std::array{sixteenths_from_center(s, s.operand_of(load, 0)), sixteenths_from_center(s, s.operand_of(load, 1))});
    const unsigned length = 2 * s.width() / register_dwords;
    const InterpolatorMessage message = {.is_linear = is_linear(load), .lanes = s.width()};
    const MessageLengths lengths = {.first = length, .response = length};
    const Arg response = s.new_registers(length);
    emit_send(s, {Sfid::pixel_interpolator, message.descriptor() | lengths.descriptor_bits()}, response, offsets);
    return gather_weights(s, response);
  });
  return {weights.part(0), weights.part(1)};
}

Arg interpolate(Selection& s, Arg plane, Weights weights) {
  const Arg partial = s.op(Opcode::mad, Type::f, plane.part(3), plane.part(0), weights[0]);
  return s.op(Opcode::mad, Type::f, partial, plane.part(1), weights[1]);
}

// A word for each lane, from a field of r1 and the digits of a vector, which repeat in each eight lanes.
Arg for_each_quad(Selection& s, Opcode opcode, Arg field, uint32_t digits) {
  const Arg words = s.new_registers(1).as(Type::uw);
  s.emit_unmasked(s.width(), opcode, words, field, immediate(digits, Type::uv));
  return words;
}

Arg sample_id(Selection& s) {
  const Arg pairs = payload_register(1).as(Type::ub).in({1, 8, 0});
  return s.op(Opcode::and_, Type::ud, for_each_quad(s, Opcode::shr, pairs, 0x44440000), immediate(15));
}

Arg sample_position(Selection& s, uint32_t axis) {
  const Arg sixteenths = pixel_input(s, PixelInput::sample_position).as(Type::ub).at(axis).strided(2);
  return s.op(Opcode::mul, Type::f, s.convert(Type::f, sixteenths), float_immediate(1.0F / 16));
}

Arg frag_coord(Selection& s, uint32_t axis) {
  if (axis == 2) return pixel_input(s, PixelInput::depth);
  if (axis == 3) return s.op(Opcode::math_inv, Type::f, pixel_input(s, PixelInput::w));
  return s.op(Opcode::add, Type::f, s.convert(Type::f, pixel_coordinate(s, axis)),
              s.shader.info.runs_per_sample ? sample_position(s, axis) : float_immediate(0.5));
}

}  // namespace

Arg pixel_coordinate(Selection& s, uint32_t axis) {
  const Arg corners = payload_register(1).as(Type::uw).at(8 + 2 * axis).in({2, 4, 0});
  return for_each_quad(s, Opcode::add, corners, axis == 0 ? 0x10101010 : 0x11001100);
}

void enable_pixel_inputs(const ir::Shader& shader, const Instr& instr, Parameters& parameters) {
  const auto enable = [&](PixelInput input) { parameters.inputs |= input_bit(input); };
  if (instr.op == Op::load_input || instr.op == Op::load_interpolated) {
    parameters.attributes.push_back(attribute_of(instr));
    if (instr.op == Op::load_input) return;
    const std::optional<PixelInput> given = barycentrics_of(instr);
    if (given) enable(*given);
    parameters.uses_interpolator |= !given;
  }
  if (instr.op != Op::system_value) return;
  const uint32_t component = instr.get(ir::Imm::component);
  switch (instr.system_value()) {
    case SystemValue::frag_coord:
      if (component >= 2) return enable(component == 2 ? PixelInput::depth : PixelInput::w);
      if (shader.info.runs_per_sample) enable(PixelInput::sample_position);
      return;
    case SystemValue::point_coord: enable(PixelInput::perspective_center); [[fallthrough]];
    case SystemValue::primitive_id: return parameters.attributes.push_back(attribute_of(instr));
    case SystemValue::sample_mask_in: return enable(PixelInput::coverage);
    case SystemValue::sample_position: return enable(PixelInput::sample_position);
    default: return;
  }
}

Arg select_pixel_value(Selection& s, const Instr& instr) {
  const uint32_t component = instr.get(ir::Imm::component);
  const Arg primitive = payload_register(1).part(1);
  switch (instr.system_value()) {
    case SystemValue::frag_coord: return frag_coord(s, component);
    case SystemValue::front_facing:
      return s.op(Opcode::and_, Type::ud, -s.op(Opcode::shr, Type::ud, primitive, immediate(15)), immediate(1));
    case SystemValue::point_coord:
      return interpolate(s, plane_of(s, instr), given_weights(s, PixelInput::perspective_center));
    case SystemValue::primitive_id: return plane_of(s, instr).part(3);
    case SystemValue::viewport_index: return bit_field(s, primitive, 27, 4);
    case SystemValue::layer: return bit_field(s, primitive, 16, 11);
    case SystemValue::sample_id: return sample_id(s);
    case SystemValue::sample_mask_in: {
      const Arg coverage = pixel_input(s, PixelInput::coverage);
      if (!s.shader.info.runs_per_sample) return coverage;
      return s.op(Opcode::and_, Type::ud, s.op(Opcode::shl, Type::ud, immediate(1), sample_id(s)), coverage);
    }
    case SystemValue::sample_position: return sample_position(s, component);
    case SystemValue::centroid_position: return {};  // It only names a pair of barycentrics.
    default: fail(ErrorKind::unsupported, "the shader reads a built-in that fragment shaders do not have");
  }
}

Arg select_attribute(Selection& s, const Instr& instr) {
  if (instr.op == Op::load_input) return plane_of(s, instr).part(3);
  const std::optional<PixelInput> given = barycentrics_of(instr);
  return interpolate(s, plane_of(s, instr), given ? given_weights(s, *given) : weights_at_offset(s, instr));
}

Arg select_derivative(Selection& s, const Instr& instr) {
  using enum ir::Derivative;
  const auto which = static_cast<ir::Derivative>(instr.get(ir::Imm::derivative));
  Arg value = s.operand_of(instr, 0);
  if (value.is_scalar()) return s.op(Opcode::add, Type::f, value, -value.as(Type::f));
  if (value.bank != Bank::lane) value = s.convert(Type::ud, value);
  // The lanes that are subtracted. No region repeats a pair within each quad, so that takes a quad at a time.
  const Arg near = value.in(which == fine_x ? Region{2, 2, 0} : which == fine_y ? Region{0, 2, 1} : Region{4, 4, 0});
  const Arg result = s.op(Opcode::add, Type::f, near.at(which == coarse_x || which == fine_x ? 4 : 8), -near);
  if (which == fine_y) s.last().most_lanes = 4;
  return result;
}

// A comparison changes the flag only in the lanes that it runs in: here, the active ones that are still alive.
void demote(Selection& s, const Instr* condition, bool wanted) {
  const Arg truth = condition ? s.value(condition) : immediate(1);
  Inst& inst = s.emit(Opcode::cmp, {}, truth, immediate(0));
  inst.condition = wanted ? Condition::eq : Condition::ne;
  inst.is_predicated = true;
  inst.flag = alive_flag;
}

Arg is_helper(Selection& s) {
  const Arg result = s.new_lanes();
  choose(s, result, immediate(0), immediate(~0U));
  s.last().flag = alive_flag;
  return result;
}

}  // namespace scoria::intel
