#include "spirv_to_ir/memory/pointer.h"

#include "spirv_to_ir/memory/buffer_arrays.h"
#include "spirv_to_ir/memory/variables.h"
#include "spirv_to_ir/values.h"

namespace scoria::spirv {
namespace {

using ir::Space;

Space space_of(spv::StorageClass storage) {
  switch (storage) {
    case spv::StorageClass::Function:
    case spv::StorageClass::Private: return Space::private_;
    case spv::StorageClass::Workgroup: return Space::shared;
    case spv::StorageClass::UniformConstant:
    case spv::StorageClass::Uniform:
    case spv::StorageClass::StorageBuffer: return Space::buffer;
    case spv::StorageClass::PhysicalStorageBuffer: return Space::global;
    case spv::StorageClass::PushConstant: return Space::push_constant;
    case spv::StorageClass::Input: return Space::input;
    case spv::StorageClass::Output: return Space::output;
    default: unsupported("storage class {} is not supported", static_cast<uint32_t>(storage));
  }
}

Layout layout_of(const Context& context, Space space) {
  if (space == Space::shared) return context.shared_layout;
  const bool is_natural = space == Space::private_ || space == Space::input || space == Space::output;
  return is_natural ? Layout::natural : Layout::decorated;
}

uint32_t checked_offset(uint64_t offset) {
  check_limit(offset, INT32_MAX, "a constant byte offset");
  return offset;
}

// Indices are signed, whatever their type says.
void append_step(Context& context, Pointer& pointer, ir::Value index, uint32_t stride, uint32_t length) {
  if (stride == 0) return;
  if (index->bits < 32) index = context.b.convert(ir::Op::i2i, 32, index);
  const std::span steps = context.allocate<Step>(pointer.steps.size() + 1);
  std::ranges::copy(pointer.steps, steps.begin());
  steps.back() = {checked_offset(pointer.offset), index, stride, length};
  pointer.steps = steps;
  pointer.offset = 0;
}

bool is_constant_offset(const Pointer& pointer, ir::Value index) {
  if (!index->is_constant() || index->signed_literal() < 0) return false;
  const uint64_t length = pointer.pointee->kind == Kind::runtime_array ? INT32_MAX : pointer.pointee->length;
  return index->literal() < length && pointer.offset + index->literal() * pointer.stride() <= INT32_MAX / 2;
}

Pointer choose_element(Context& context, const Pointer& array, ir::Value index) {
  ir::Builder& b = context.b;
  const Type& type = *array.pointee;
  const Choice always = {b.boolean(true), 0};
  const std::span outer = array.choices.empty() ? std::span(&always, 1) : array.choices;
  const std::span choices = context.allocate<Choice>(outer.size() * type.length);
  for (size_t i = 0; i < choices.size(); ++i) {
    const auto [condition, first_leaf] = outer[i / type.length];
    const uint32_t element = i % type.length;
    ir::Value is_meant = b.ieq(index, b.constant(index->bits, element));
    choices[i] = {b.iand(in_scope(context, condition), is_meant), first_leaf + type.first_leaf(element)};
  }
  Pointer result = array.part(0);
  result.choices = choices;
  return result;
}

void check_is_descriptor(const Type& pointee) {
  const Type& type = pointee.is_array() ? *pointee.element : pointee;
  if (type.kind == Kind::ray_tracing) unsupported("ray tracing is not supported");
  if (!type.is_handle()) invalid("UniformConstant storage holds an image, a sampler, or one array of them");
}

ir::Value emit_variable(Context& context, const Pointer& pointer) {
  ir::Builder& b = context.b;
  ir::Value start = b.variable_ptr(pointer.variable);
  if (!pointer.vertex && pointer.vertex_number == 0) return start;
  ir::Value vertex = pointer.vertex ? in_scope(context, pointer.vertex) : b.u32(pointer.vertex_number);
  const ir::Variable& variable = context.shader.variables[pointer.variable];
  return b.ptr_element(pointer.space, start, vertex, variable.vertex_size, variable.size / variable.vertex_size);
}

Pointer choose_vertex(Context& context, const Pointer& array, ir::Value index) {
  Pointer result = array.part(0);
  result.vertex = index->bits == 32 ? index : context.b.convert(ir::Op::i2i, 32, index);
  return result;
}

ir::Value emit_root(Context& context, const Pointer& pointer) {
  ir::Builder& b = context.b;
  if (pointer.root == Pointer::Root::split || !pointer.choices.empty()) {
    invalid("a pointer into a structured input or output cannot be a value");
  }
  switch (pointer.root) {
    case Pointer::Root::split:
    case Pointer::Root::variable: return emit_variable(context, pointer);
    case Pointer::Root::texel: invalid("only an atomic instruction may use a pointer to a texel");
    case Pointer::Root::buffer:
      return emit_binding(b, pointer.is_descriptor, in_scope(context, pointer.base), pointer.set, pointer.binding);
    case Pointer::Root::buffer_array: unsupported("accessing a whole array of buffers at once is not supported");
    case Pointer::Root::value: break;
  }
  ir::Value base = in_scope(context, pointer.base);
  if (base->op == ir::Op::parameter || pointer.is_descriptor) return base;
  return b.emit(ir::Op::ptr_cast, 64, {base}, ir::immediates(pointer.space));
}

}  // namespace

uint32_t Pointer::stride() const {
  if (pointee->kind == Kind::vector && matrix.row_major) return matrix.stride;
  if (pointee->kind == Kind::matrix && matrix.stride != 0) return matrix.row_major ? pointee->bits / 8 : matrix.stride;
  return pointee->stride[layout];
}

Pointer Pointer::part(uint32_t index) const {
  Pointer result = *this;
  result.pointee = &pointee->part(index);
  if (is_split_by_vertex) {
    result.is_split_by_vertex = false;
    result.vertex_number = index;
    return result;
  }
  if (root == Root::split) {
    result.variable += pointee->first_leaf(index);
    if (!result.pointee->holds_structure) result.root = Root::variable;
    return result;
  }
  if (pointee->kind != Kind::structure) {
    result.offset += uint64_t{index} * stride();
    return result;
  }
  const Member& member = pointee->members[index];
  result.offset += member.offset[layout];
  if (layout == Layout::decorated) result.matrix = member.matrix;
  result.apply(member.decorations);
  return result;
}

Pointer Pointer::chosen(const Choice& choice) const {
  Pointer result = *this;
  result.variable += choice.first_leaf;
  result.choices = {};
  return result;
}

void Pointer::apply(const Decorations& decorations) {
  using enum spv::Decoration;
  if (!others_can_write()) return;
  if (decorations.has(Volatile) || decorations.has(Coherent)) access = ir::Access::volatile_;
  // Another name for the same memory may write it, and device addresses alias unless they say otherwise.
  may_alias |= decorations.has(Aliased) || space != Space::buffer;
  if (decorations.has(NonWritable) && !may_alias && access == ir::Access::plain) access = ir::Access::read_only;
}

Pointer typed_pointer(const Context& context, const Type& type) {
  const Type& pointee = pointee_of(type);
  const Space space = space_of(type.storage);
  const bool is_descriptor = type.storage == spv::StorageClass::UniformConstant;
  if (is_descriptor) check_is_descriptor(pointee);
  return {.pointee = &pointee,
          .space = space,
          .access = space == Space::push_constant || is_descriptor ? ir::Access::read_only : ir::Access::plain,
          .layout = layout_of(context, space),
          .is_descriptor = is_descriptor};
}

Pointer pointer_from_value(const Context& context, const Type& type, ir::Value value) {
  Pointer pointer = typed_pointer(context, type);
  const bool is_buffer_array =
      pointer.space == Space::buffer && pointer.pointee->is_array() &&
      (pointer.is_descriptor || pointer.pointee->element->decorations->has(spv::Decoration::Block));
  pointer.root = is_buffer_array ? Pointer::Root::buffer_array : Pointer::Root::value;
  pointer.base = value;
  pointer.may_alias = true;
  return pointer;
}

Pointer pointer_of(Context& context, Id id) {
  const Object& object = context.ids.get<Object>(id);
  if (object.form == Object::Form::global) create_global(context, id);
  if (object.form == Object::Form::pointer) return *object.pointer;
  Pointer pointer = pointer_from_value(context, *object.type, nullptr);
  pointer.base = defined_scalars(context, id)[0];
  return pointer;
}

void define_pointer(Context& context, Id id, const Type& type, const Pointer& pointer) {
  context.ids.define(id, Object{&type, Object::Form::pointer, {}, context.arena.make<Pointer>(pointer)});
}

Pointer index_into(Context& context, const Pointer& pointer, ir::Value index) {
  const Type& type = *pointer.pointee;
  if (pointer.root == Pointer::Root::buffer_array) return select_buffer(context, pointer, index);
  if (!type.is_composite()) invalid("an index goes into {}, which has no parts", name_of(type.kind));
  if (type.kind == Kind::structure) {
    if (!index->is_constant() || index->literal() >= type.length) invalid("an index names no member of its structure");
    return pointer.part(index->literal());
  }
  if (is_constant_offset(pointer, index)) return pointer.part(index->literal());
  if (pointer.is_split_by_vertex) return choose_vertex(context, pointer, index);
  if (pointer.root == Pointer::Root::split) return choose_element(context, pointer, index);
  Pointer result = pointer.part(0);
  append_step(context, result, index, pointer.stride(), type.length);
  return result;
}

Pointer step_over(Context& context, const Pointer& pointer, ir::Value index, uint32_t stride) {
  if (index->is_constant(0)) return pointer;
  // Starting from a value keeps chains as short as types are deep, however many of these follow one another.
  Pointer result = pointer;
  result.base = emit_address(context, pointer);
  result.root = Pointer::Root::value;
  result.steps = {};
  result.offset = 0;
  append_step(context, result, index, stride, 0);
  return result;
}

ir::Value emit_address(Context& context, const Pointer& pointer) {
  ir::Builder& b = context.b;
  ir::Value address = emit_root(context, pointer);
  const auto advance = [&](uint32_t offset) { return offset ? b.ptr_offset(pointer.space, address, offset) : address; };
  context.spend(pointer.steps.size());
  for (const Step& step : pointer.steps) {
    address = advance(step.offset);
    address = b.ptr_element(pointer.space, address, in_scope(context, step.index), step.stride, step.length);
  }
  return advance(checked_offset(pointer.offset));
}

ir::Value as_value(Context& context, const Pointer& pointer) {
  return pointer.root == Pointer::Root::buffer_array ? buffer_array_value(context, pointer)
                                                     : emit_address(context, pointer);
}

}  // namespace scoria::spirv
