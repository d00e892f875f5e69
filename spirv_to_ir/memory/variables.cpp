#include "spirv_to_ir/memory/variables.h"

#include "ir/layout.h"
#include "ir/limits.h"
#include "spirv_to_ir/memory/interface.h"
#include "spirv_to_ir/memory/load_store.h"
#include "spirv_to_ir/values.h"

namespace scoria::spirv {
namespace {

using ir::Space;
using ir::SystemValue;
using spv::Decoration;

void check_size(Space space, uint32_t size) {
  if (space == Space::shared) check_limit(size, ir::limits::shared_bytes, "a shared variable's size in bytes");
  if (space == Space::push_constant) check_limit(size, ir::push_constant_bytes, "the push constants' size in bytes");
  check_limit(size, ir::limits::private_bytes, "a variable's size in bytes");
}

// Roots the pointer in a new variable of its space and pointee type.
void allocate(Context& context, Pointer& pointer, std::string_view name) {
  const Type& type = *pointer.pointee;
  if (type.kind == Kind::ray_tracing) unsupported("ray tracing is not supported");
  if (!type.is_data) invalid("a variable cannot hold this {} type", name_of(type.kind));
  const uint32_t size = type.size[pointer.layout];
  check_size(pointer.space, size);
  // Whole words, which is what zero_words writes.
  pointer.variable = add_variable(context, {.name = std::string(name),
                                            .space = pointer.space,
                                            .size = align_up(std::max(size, 1U), 4U),
                                            .alignment = std::max(type.alignment, 4U)});
}

void check_is_block(Context& context, Id id, const Type& type) {
  if (type.kind != Kind::structure) invalid("the block {} is not a structure", context.ids.describe(id));
  if (!type.fully_decorated) invalid("the block {} lacks an Offset or an ArrayStride", context.ids.describe(id));
}

void bind_buffer(Context& context, Id id, spv::StorageClass storage, Pointer& pointer) {
  const Decorations& decorations = context.ids.decorations(id);
  const std::optional set = decorations.get(Decoration::DescriptorSet);
  const std::optional binding = decorations.get(Decoration::Binding);
  if (!set || !binding) invalid("{} lacks a DescriptorSet or a Binding", context.ids.describe(id));
  const bool arrayed = pointer.pointee->is_array();
  const Type& block = arrayed ? *pointer.pointee->element : *pointer.pointee;
  if (!pointer.is_descriptor) check_is_block(context, id, block);

  pointer.root = arrayed ? Pointer::Root::buffer_array : Pointer::Root::buffer;
  pointer.set = *set;
  pointer.binding = *binding;
  if (!arrayed) pointer.base = context.b.u32(0);
  const bool uniform = storage == spv::StorageClass::Uniform && !block.decorations->has(Decoration::BufferBlock);
  if (uniform) pointer.access = ir::Access::read_only;
}

void allocate_global(Context& context, Id id, Pointer& pointer) {
  const Type& type = *pointer.pointee;
  if (pointer.space == Space::global) invalid("a variable cannot be in PhysicalStorageBuffer storage");
  if (pointer.space == Space::shared && context.shader.info.stage != ir::Stage::compute) {
    invalid("only a compute shader has shared memory");
  }
  if (pointer.space == Space::push_constant) check_is_block(context, id, type);
  allocate(context, pointer, context.ids[id].name);
  ir::Variable& variable = context.shader.variables[pointer.variable];
  variable.aliased = pointer.space == Space::shared && type.decorations->has(Decoration::Block);
}

const Type& read_variable_type(Context& context, const Instruction& in) {
  const Type& type = context.type(in[0]);
  const Type& pointee = pointee_of(type);
  if (static_cast<spv::StorageClass>(in[2]) != type.storage) invalid("its storage class is not that of its type");
  if (in.size() > 3) check_same_type(context, type_of(context, in[3]), pointee);
  return type;
}

// All the variables that only ever hold this constant share one.
const Pointer& constant_table(Context& context, Id constant, std::string_view name) {
  const Pointer*& table = context.table_of_constant[constant];
  if (!table) {
    Pointer pointer = {.pointee = &type_of(context, constant), .is_constant_table = true};
    allocate(context, pointer, name);
    table = context.arena.make<Pointer>(pointer);
    context.initializers.push_back({table, constant});
  }
  return *table;
}

}  // namespace

uint32_t add_variable(Context& context, ir::Variable variable) {
  std::vector<ir::Variable>& variables = context.shader.variables;
  check_limit(variables.size() + 1, ir::limits::instructions, "the number of variables");
  variables.push_back(std::move(variable));
  return variables.size() - 1;
}

Pointer temporary(Context& context, const Type& type) {
  Pointer pointer = {.pointee = &type};
  allocate(context, pointer, {});
  return pointer;
}

void declare_global(Context& context, const Instruction& instruction) {
  using enum spv::StorageClass;
  const Type& type = read_variable_type(context, instruction);
  const Id initializer = instruction.size() > 3 ? instruction[3] : 0;
  if (type.storage == Function) invalid("a variable in Function storage is outside any function");
  if (initializer && type.storage == Workgroup && context.ids.get<Object>(initializer).form != Object::Form::null) {
    invalid("shared memory can be initialised only with OpConstantNull");
  }
  context.ids.define(instruction[1], Object{.type = &type, .form = Object::Form::global, .initializer = initializer});
}

void create_global(Context& context, Id id) {
  Object& object = context.ids.get<Object>(id);
  Pointer* pointer = context.arena.make<Pointer>(typed_pointer(context, *object.type));
  if (pointer->space == Space::buffer) {
    bind_buffer(context, id, object.type->storage, *pointer);
  } else if (pointer->space == Space::input || pointer->space == Space::output) {
    allocate_interface(context, id, *pointer);
  } else {
    allocate_global(context, id, *pointer);
  }
  pointer->apply(context.ids.decorations(id));
  object.form = Object::Form::pointer;
  object.pointer = pointer;

  if (!object.initializer) return;
  if (pointer->space != Space::private_ && pointer->space != Space::shared && pointer->space != Space::output) {
    invalid("{} is in a storage class that has no initialisers", context.ids.describe(id));
  }
  context.initializers.push_back({pointer, object.initializer});
}

void declare_local(Context& context, const Instruction& instruction) {
  const Type& type = read_variable_type(context, instruction);
  if (type.storage != spv::StorageClass::Function) invalid("a variable in a function must be in Function storage");
  const Id id = instruction[1];
  const std::string_view name = context.ids[id].name;

  const auto& tables = context.function.constant_tables;
  if (const auto table = tables.find(id); table != tables.end()) {
    check_same_type(context, type_of(context, table->second), pointee_of(type));
    return define_pointer(context, id, type, constant_table(context, table->second, name));
  }
  Pointer pointer = typed_pointer(context, type);
  allocate(context, pointer, name);
  if (instruction.size() > 3) store(context, pointer, value_of(context, instruction[3]));
  define_pointer(context, id, type, pointer);
}

void emit_initializers(Context& context) {
  ir::Builder& b = context.b;
  b.move_to(ir::Cursor::at_start(context.shader.functions[context.shader.entry_point].impl.body));
  b.location = ir::LocationId::unknown;
  bool others_see_it = false;
  // An initialiser may be a pointer to another global, which adds to the list.
  for (size_t i = 0; i < context.initializers.size(); ++i) {
    const auto [variable, value] = context.initializers[i];
    if (variable->space == Space::shared) {
      zero_words(context, *variable, b.system_value(SystemValue::local_invocation_index),
                 context.shader.info.workgroup_invocations());
      others_see_it = true;
    } else {
      store(context, *variable, defined_scalars(context, value));
      others_see_it |= variable->space == Space::output && context.shader.info.stage == ir::Stage::tessellation_control;
    }
    context.check_instruction_count();
  }
  if (others_see_it) b.emit(ir::Op::barrier, 0, {});
}

}  // namespace scoria::spirv
