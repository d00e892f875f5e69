// The passes that put OpenGL's fixed function into a shader: point sprites, bitmaps and edge flags.
#include <algorithm>

#include "ir/image.h"
#include "ir/passes/io/slot_passes.h"
#include "ir/passes/io/variable_words.h"
#include "ir/passes/rewrite.h"

namespace scoria::ir {
namespace {

Value load_at_center(Builder& b, Slot slot, uint32_t component, Interpolation interpolation) {
  Value center = b.float_constant(32, 0.5);
  return b.emit(Op::load_interpolated, 32, {center, center}, immediates(slot, component, interpolation));
}

// A component of (point x, point y, 0, 1).
Value sprite_coordinate(Builder& b, uint32_t component, bool is_system_value) {
  if (component >= 2) return b.float_constant(32, component - 2);
  if (is_system_value) return b.system_value(SystemValue::point_coord, component);
  return load_at_center(b, Slot::point_coord, component, Interpolation::linear);
}

Value sprite_coordinate(Builder& b, Value component, bool is_system_value) {
  if (component->is_constant()) return sprite_coordinate(b, component->literal(), is_system_value);
  Value chosen = sprite_coordinate(b, 0U, is_system_value);
  for (uint32_t i = 1; i < max_components; ++i) {
    Value coordinate = sprite_coordinate(b, i, is_system_value);
    chosen = b.select(b.ieq(component, b.u32(i)), coordinate, chosen);
  }
  return chosen;
}

struct InputScalar {
  Value pointer = nullptr;  // Null if the instruction gives no scalar of an input variable.
  uint32_t index = 0;
};

InputScalar input_scalar(const Instr& instr) {
  const Instr& read = instr.op == Op::extract ? *instr.operand(0) : instr;
  const bool reads_input = read.op == Op::interpolate_at || (read.op == Op::load && read.space() == Space::input);
  if (!reads_input || instr.components != 1 || instr.bits != 32) return {};
  return {read.operand(0), instr.op == Op::extract ? instr.get(Imm::component) : 0};
}

bool writes_edge_flag(const Shader& shader, const Instr& instr) {
  if (instr.op == Op::store_output) return instr.slot() == Slot::edge_flag;
  return instr.op == Op::store && instr.space() == Space::output &&
         (slots_of(variable_of(shader, instr.operand(0))) & slot_bit(Slot::edge_flag));
}

}  // namespace

bool lower_texcoord_replace_late(Shader& shader, Impl& impl, uint8_t location_mask, bool point_coord_is_system_value) {
  if (shader.info.stage != Stage::fragment) return false;
  SlotMask& inputs_read = shader.info.inputs_read;
  return replace_each(shader, impl, [&](Builder& b, const Instr& load) -> Value {
    if (load.op != Op::load_input && load.op != Op::load_interpolated) return nullptr;
    if (!(location_mask & slot_bit(load.slot()))) return nullptr;
    Value coordinate = sprite_coordinate(b, load.get(Imm::component), point_coord_is_system_value);
    inputs_read &= ~slot_bit(load.slot());
    if (coordinate->op == Op::load_interpolated) inputs_read |= slot_bit(Slot::point_coord);
    return coordinate;
  });
}

bool lower_texcoord_replace(Shader& shader, Impl& impl, uint8_t location_mask, bool point_coord_is_system_value) {
  if (shader.info.stage != Stage::fragment) return false;
  return rewrite_each(shader, impl, [&](Builder& b, Instr& scalar) {
    const auto [pointer, index] = input_scalar(scalar);
    if (!pointer) return false;
    const Variable& variable = variable_of(shader, pointer);
    if (!(slots_of(variable) & location_mask)) return false;
    const VariableWord word = build_word_at(b, pointer, index);
    Value is_replaced = build_is_in_mask(b, variable, word.slot, location_mask);
    if (is_replaced->is_constant(0)) return false;
    Value coordinate = sprite_coordinate(b, word.component, point_coord_is_system_value);
    if (is_replaced->is_constant()) {
      replace(scalar, coordinate);
    } else {
      b.advance_to(Cursor::after(scalar));
      rewrite_uses_after(scalar, b.select(is_replaced, coordinate, &scalar));
    }
    return true;
  });
}

bool lower_bitmap(Shader& shader, Impl& impl, const BitmapOptions& options) {
  if (shader.info.stage != Stage::fragment) return false;
  Builder b(shader, Cursor::at_start(impl.body));
  Value u = load_at_center(b, Slot{0}, 0, Interpolation::perspective);
  Value v = load_at_center(b, Slot{0}, 1, Interpolation::perspective);
  Value image = b.emit(Op::descriptor, 32, {b.u32(0)}, immediates(options.set, options.binding));
  Value texel = b.emit(Op::image_read, 32, {image, image, u, v}, {ImageOperation().immediate()}, max_components);

  Construct& is_set = b.begin_if(b.fne(b.extract(texel, options.component), b.float_constant(32, 0)));
  b.emit(Op::demote, 0, {});
  b.exit(is_set);
  b.begin_else(is_set);
  b.exit(is_set);
  return true;
}

bool lower_passthrough_edgeflags(Shader& shader, Impl& impl, Slot attribute) {
  bool is_written = false;
  for_each_instr(impl.body, [&](const Instr& instr) { is_written |= writes_edge_flag(shader, instr); });
  if (shader.info.stage != Stage::vertex || is_written) return false;
  Builder b(shader, Cursor::before(*impl.body.last));
  Value flag = b.emit(Op::load_input, 32, {}, immediates(attribute, 0));
  b.emit(Op::store_output, 0, {flag}, immediates(Slot::edge_flag, 0, 0));
  return true;
}

}  // namespace scoria::ir
