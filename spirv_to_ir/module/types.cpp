#include "spirv_to_ir/module/types.h"

#include "ir/limits.h"
#include "spirv_to_ir/context.h"
#include "spirv_to_ir/values.h"

namespace scoria::spirv {
namespace {

using spv::Decoration;

uint32_t saturate(uint64_t number) { return std::min<uint64_t>(number, UINT32_MAX); }

Type scalar_type(Kind kind, uint32_t bits) {
  const uint32_t size = bits == 1 ? 4 : bits / 8;
  return {.kind = kind,
          .scalar_kind = kind,
          .bits = static_cast<uint8_t>(bits),
          .is_data = true,
          .scalars = 1,
          .alignment = size,
          .size = {size, size}};
}

Type number_type(Kind kind, uint32_t bits, uint32_t narrowest) {
  if (bits < narrowest || bits > 64 || (bits & (bits - 1))) invalid("no {} has {} bits", name_of(kind), bits);
  return scalar_type(kind, bits);
}

Type integer_type(const Instruction& in) {
  Type type = number_type(Kind::integer, in[1], 8);
  type.is_signed = in[2] != 0;
  return type;
}

Type handle_type(Kind kind, uint32_t bits) {
  Type type = scalar_type(kind, bits);
  type.fully_decorated = false;  // No buffer may hold one.
  return type;
}

Type image_type(Context& context, const Instruction& in) {
  Type type = handle_type(Kind::image, 32);
  type.element = &context.type(in[1]);
  type.dimension = static_cast<spv::Dim>(in[2]);
  type.image = ir::ImageOperation{.arrayed = in[4] != 0,
                                  .multisampled = in[5] != 0,
                                  .texel_type = static_cast<uint32_t>(type.element->scalar_type())};
  return type;
}

Type sampled_image_type(const Type& image) {
  if (image.kind != Kind::image) invalid("a sampled image is made of {}, not of an image", name_of(image.kind));
  Type type = handle_type(Kind::sampled_image, 64);
  type.element = image.element;
  type.dimension = image.dimension;
  type.image = image.image;
  return type;
}

// Only variable pointers and device addresses are data. Other pointers can be passed to functions, and no more.
Type pointer_type(spv::StorageClass storage, const Type* pointee, const Decorations& decorations) {
  using enum spv::StorageClass;
  Type type = scalar_type(Kind::pointer, 64);
  type.storage = storage;
  type.is_data =
      storage == StorageBuffer || storage == Uniform || storage == Workgroup || storage == PhysicalStorageBuffer;
  type.element = pointee;
  if (pointee) {
    type.stride = {pointee->size.natural, decorations.get(Decoration::ArrayStride).value_or(pointee->size.decorated)};
  }
  return type;
}

const Type& part_type(Context& context, Id id) {
  const Type& type = context.type(id);
  if (type.kind == Kind::void_ || type.kind == Kind::function) invalid("a composite holds a {}", name_of(type.kind));
  check_limit(type.depth + 1, ir::limits::nesting_depth, "the nesting depth of types");
  return type;
}

Type repeated_type(Kind kind, const Type& element, uint64_t length, std::optional<uint32_t> decorated_stride = {}) {
  const Bytes stride = {element.size.natural, decorated_stride.value_or(element.size.decorated)};
  return {.kind = kind,
          .is_data = element.is_data && kind != Kind::runtime_array,
          .is_signed = element.is_signed,
          .holds_structure = element.holds_structure,
          .leaves = element.holds_structure ? saturate(length * element.leaves) : 1,
          .depth = element.depth + 1,
          .scalars = saturate(length * element.scalars),
          .length = static_cast<uint32_t>(length),
          .element = &element,
          .alignment = element.alignment,
          .size = {saturate(length * stride.natural), saturate(length * stride.decorated)},
          .stride = stride};
}

Type vector_or_matrix_type(Kind kind, const Type& element, uint32_t length) {
  const bool fits = kind == Kind::vector ? element.is_scalar() && element.kind < Kind::pointer
                                         : element.kind == Kind::vector && element.scalar_kind == Kind::floating;
  if (!fits) invalid("a {} cannot be made of this {} type", name_of(kind), name_of(element.kind));
  if (length < 2 || length > ir::max_components) invalid("a {} has 2 to 4 parts, not {}", name_of(kind), length);
  Type type = repeated_type(kind, element, length);
  type.scalar_kind = element.scalar_kind;
  type.bits = element.bits;
  return type;
}

Type array_type(Context& context, const Instruction& in, const Decorations& decorations) {
  const bool sized = in.opcode == spv::Op::OpTypeArray;
  const Type& element = part_type(context, in[1]);
  const uint32_t length = sized ? saturate(integer_constant(context, in[2])) : 0;
  if (sized && length == 0) invalid("an array's length is 0");
  const std::optional stride = decorations.get(Decoration::ArrayStride);
  Type type = repeated_type(sized ? Kind::array : Kind::runtime_array, element, length, stride);
  type.fully_decorated = stride && element.fully_decorated;
  return type;
}

MatrixLayout matrix_layout(const Member& member) {
  const std::optional stride = member.decorations.get(Decoration::MatrixStride);
  if (!stride) return {};
  const Type* inner = member.type;
  while (inner->is_array()) inner = inner->element;
  return inner->kind == Kind::matrix ? MatrixLayout{*stride, member.decorations.has(Decoration::RowMajor)}
                                     : MatrixLayout{};
}

uint64_t decorated_size(const Member& member) {
  const Type& type = *member.type;
  if (type.kind != Kind::matrix || member.matrix.stride == 0) return type.size.decorated;
  return uint64_t{member.matrix.stride} * (member.matrix.row_major ? type.element->length : type.length);
}

void append_member(Type& structure, Member& member) {
  const Type& type = *member.type;
  const std::optional offset = member.decorations.get(Decoration::Offset);
  const auto after = [&](uint64_t size) { return saturate(align_up(size, type.alignment)); };
  member.first_scalar = structure.scalars;
  member.first_leaf = structure.leaves;
  member.offset = {after(structure.size.natural), offset.value_or(after(structure.size.decorated))};
  member.matrix = matrix_layout(member);

  structure.is_data &= type.is_data;
  structure.fully_decorated &= offset && type.fully_decorated;
  structure.depth = std::max(structure.depth, type.depth + 1);
  structure.scalars = saturate(uint64_t{structure.scalars} + type.scalars);
  structure.leaves = saturate(uint64_t{structure.leaves} + type.leaves);
  structure.alignment = std::max(structure.alignment, type.alignment);
  structure.size = {saturate(uint64_t{member.offset.natural} + type.size.natural),
                    std::max(structure.size.decorated, saturate(member.offset.decorated + decorated_size(member)))};
}

Type structure_type(Context& context, const Instruction& in) {
  const std::span members = context.allocate<Member>(in.skip(1).size());
  for (const MemberDecorations* entry = context.ids[in[0]].member_decorations; entry; entry = entry->next) {
    if (entry->member >= members.size()) invalid("member {} is decorated, but does not exist", entry->member);
    members[entry->member].decorations.add(entry->decorations);
  }
  Type type = {.kind = Kind::structure,
               .is_data = true,
               .holds_structure = true,
               .leaves = 0,
               .length = saturate(members.size()),
               .members = members};
  for (size_t i = 0; i < members.size(); ++i) {
    members[i].type = &part_type(context, in[1 + i]);
    append_member(type, members[i]);
  }
  type.size.natural = saturate(align_up(uint64_t{type.size.natural}, type.alignment));
  return type;
}

Type function_type(Context& context, const Instruction& in) {
  const Type& result = context.type(in[1]);
  const std::span parameters = context.allocate<Member>(in.skip(2).size());
  for (size_t i = 0; i < parameters.size(); ++i) parameters[i].type = &context.type(in[2 + i]);
  return {.kind = Kind::function, .element = &result, .members = parameters};
}

std::optional<Type> read_type(Context& context, const Instruction& in) {
  using enum spv::Op;
  const auto storage = [&] { return static_cast<spv::StorageClass>(in[1]); };
  switch (in.opcode) {
    case OpTypeVoid: return Type{};
    case OpTypeBool: return scalar_type(Kind::boolean, 1);
    case OpTypeInt: return integer_type(in);
    case OpTypeFloat: return number_type(Kind::floating, in[1], 16);
    case OpTypeVector: return vector_or_matrix_type(Kind::vector, context.type(in[1]), in[2]);
    case OpTypeMatrix: return vector_or_matrix_type(Kind::matrix, context.type(in[1]), in[2]);
    case OpTypeArray:
    case OpTypeRuntimeArray: return array_type(context, in, context.ids.decorations(in[0]));
    case OpTypeStruct: return structure_type(context, in);
    case OpTypeFunction: return function_type(context, in);
    case OpTypePointer: return pointer_type(storage(), &context.type(in[2]), context.ids.decorations(in[0]));
    case OpTypeForwardPointer: return pointer_type(storage(), nullptr, context.ids.decorations(in[0]));
    case OpTypeImage: return image_type(context, in);
    case OpTypeSampler: return handle_type(Kind::sampler, 32);
    case OpTypeSampledImage: return sampled_image_type(context.type(in[1]));
    case OpTypeAccelerationStructureKHR:
    case OpTypeRayQueryKHR: return Type{.kind = Kind::ray_tracing};
    default: return std::nullopt;
  }
}

bool same_type(Context& context, const Type& a, const Type& b) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.bits != b.bits || a.length != b.length || a.storage != b.storage) return false;
  if (!a.is_composite()) return a.kind != Kind::function;
  context.spend(1 + a.members.size());
  if (a.kind != Kind::structure) return same_type(context, *a.element, *b.element);
  return std::ranges::equal(a.members, b.members,
                            [&](const Member& x, const Member& y) { return same_type(context, *x.type, *y.type); });
}

}  // namespace

bool declare_type(Context& context, const Instruction& instruction) {
  std::optional<Type> type = read_type(context, instruction);
  if (!type) return false;
  const Id id = instruction[0];
  type->decorations = &context.ids.decorations(id);
  const TypeName* earlier = context.ids.find<TypeName>(id);
  const bool completes_forward_pointer = earlier && earlier->type->kind == Kind::pointer && !earlier->type->element &&
                                         type->kind == Kind::pointer && type->storage == earlier->type->storage;
  if (completes_forward_pointer) {
    *earlier->type = *type;
  } else {
    context.ids.define(id, TypeName{context.arena.make<Type>(*type)});
  }
  return true;
}

void check_same_type(Context& context, const Type& actual, const Type& expected) {
  if (same_type(context, actual, expected)) return;
  invalid("types do not match: found {}, expected {}{}", name_of(actual.kind),
          actual.kind == expected.kind ? "another " : "", name_of(expected.kind));
}

const Type& pointee_of(const Type& pointer) {
  if (pointer.kind != Kind::pointer) invalid("found {} where a pointer is needed", name_of(pointer.kind));
  if (!pointer.element) invalid("a forward pointer is never declared");
  return *pointer.element;
}

const char* name_of(Kind kind) {
  constexpr const char* names[] = {"void",     "Boolean", "integer", "float",         "pointer",
                                   "vector",   "matrix",  "array",   "runtime array", "structure",
                                   "function", "image",   "sampler", "sampled image", "ray tracing object"};
  return names[static_cast<size_t>(kind)];
}

}  // namespace scoria::spirv
