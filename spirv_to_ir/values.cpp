#include "spirv_to_ir/values.h"

#include "spirv_to_ir/memory/pointer.h"
#include "spirv_to_ir/memory/variables.h"

namespace scoria::spirv {
namespace {

// Blocks are only ever appended to, so the ones that enclose the cursor are those that have no terminator yet.
bool is_in_scope(ir::Value value) {
  const ir::Instr* last = value->block ? value->block->last : nullptr;
  return !last || !last->has(ir::trait::terminator);
}

uint32_t demote(Context& context, ir::Value value) {
  if (value->id >= context.demoted.size()) context.demoted.resize(context.shader.id_count());
  std::optional<uint32_t>& variable = context.demoted[value->id];
  if (variable) return *variable;

  const uint32_t size = std::max(4, value->bits / 8);
  variable = add_variable(context, {.size = size, .alignment = size});
  ir::Builder b(context.shader, ir::Cursor::after(*value));
  b.location = value->location;
  b.store(ir::Space::private_, b.variable_ptr(*variable), value);
  return *variable;
}

void fill_null(Context& context, const Type& type, std::span<ir::Value> scalars) {
  if (type.is_scalar()) {
    scalars[0] = context.b.constant(type.bits, 0);
    return;
  }
  context.spend(type.length);
  for (uint32_t i = 0; i < type.length; ++i) fill_null(context, type.part(i), scalars.subspan(type.first_scalar(i)));
}

}  // namespace

const Type& type_of(Context& context, Id id) { return *context.ids.get<Object>(id).type; }

Scalars defined_scalars(Context& context, Id id) {
  Object& object = context.ids.get<Object>(id);
  if (object.form == Object::Form::null && object.scalars.empty()) object.scalars = null_value(context, *object.type);
  if (object.form == Object::Form::null || object.form == Object::Form::scalars) return object.scalars;
  const Pointer pointer = pointer_of(context, id);
  const std::span scalars = allocate_value(context, *object.type);
  scalars[0] = as_value(context, pointer);
  return scalars;
}

Scalars value_of(Context& context, Id id) { return in_scope(context, defined_scalars(context, id)); }

Scalars value_of(Context& context, Id id, const Type& expected) {
  check_same_type(context, type_of(context, id), expected);
  return value_of(context, id);
}

ir::Value in_scope(Context& context, ir::Value value) {
  if (is_in_scope(value)) return value;
  return context.b.load(ir::Space::private_, context.b.variable_ptr(demote(context, value)), value->bits);
}

Scalars in_scope(Context& context, Scalars scalars) {
  context.spend(scalars.size());
  if (std::ranges::all_of(scalars, is_in_scope)) return scalars;
  const std::span visible = context.allocate<ir::Value>(scalars.size());
  std::ranges::transform(scalars, visible.begin(), [&](ir::Value value) { return in_scope(context, value); });
  return visible;
}

uint64_t integer_constant(Context& context, Id id) {
  const ir::Instr* value = type_of(context, id).kind == Kind::integer ? defined_scalars(context, id)[0] : nullptr;
  if (!value || !value->is_constant()) invalid("{} is not an integer constant", context.ids.describe(id));
  return value->literal();
}

std::span<ir::Value> allocate_value(Context& context, const Type& type) {
  if (type.kind == Kind::ray_tracing) unsupported("ray tracing is not supported");
  if (!type.is_data) invalid("this {} type cannot be a value", name_of(type.kind));
  check_limit(type.scalars, limits::composite_scalars, "the number of scalars in a value");
  return context.allocate<ir::Value>(type.scalars);
}

Scalars null_value(Context& context, const Type& type) {
  const std::span scalars = allocate_value(context, type);
  fill_null(context, type, scalars);
  return scalars;
}

}  // namespace scoria::spirv
