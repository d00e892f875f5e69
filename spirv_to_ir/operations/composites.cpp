// Building composites and taking them apart. They are flat lists, so this makes almost no instructions.
#include "spirv_to_ir/memory/pointer.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

// A vector may be made of other vectors; anything else has one constituent for each part.
void construct(Operation& op) {
  const Type& type = op.type;
  if (!type.is_composite()) invalid("the result is not a composite");
  const bool is_vector = type.kind == Kind::vector;
  if (!is_vector && op.words.size() != type.length)
    invalid("it has {} constituents for {}", op.words.size(), type.length);
  const std::span scalars = allocate_value(op.context, type);
  size_t filled = 0;
  for (uint32_t i = 0; i < op.words.size(); ++i) {
    const Scalars part = is_vector ? op.operand(i, {type.scalar_kind, type.bits}) : op.operand(i, type.part(i));
    if (part.size() > scalars.size() - filled) invalid("it has too many components");
    std::ranges::copy(part, scalars.subspan(filled).begin());
    filled += part.size();
  }
  op.define(scalars.first(filled));
}

struct Part {
  const Type* type;
  uint32_t first_scalar;
};

Part find_part(const Type& composite, const Instruction& indices) {
  Part part = {&composite, 0};
  for (const uint32_t index : indices.operands) {
    if (!part.type->is_composite() || index >= part.type->length) invalid("index {} names no part", index);
    part = {&part.type->part(index), part.first_scalar + part.type->first_scalar(index)};
  }
  return part;
}

void extract(Operation& op) {
  const Scalars whole = defined_scalars(op.context, op.words[0]);
  const Part part = find_part(op.operand_type(0), op.words.skip(1));
  check_same_type(op.context, *part.type, op.type);
  op.define(whole.subspan(part.first_scalar, part.type->scalars));
}

void insert(Operation& op) {
  const std::span scalars = allocate_value(op.context, op.type);
  std::ranges::copy(op.operand(1, op.type), scalars.begin());
  const Part part = find_part(op.type, op.words.skip(2));
  std::ranges::copy(op.operand(0, *part.type), scalars.subspan(part.first_scalar).begin());
  op.define(scalars);
}

void shuffle(Operation& op) {
  const Shape components = op.result(any(op.type.scalar_kind)).with_count(0);
  const Scalars first = op.operand(0, components);
  const Scalars second = op.operand(1, components);
  op.define_each([&](unsigned i) {
    constexpr uint32_t undefined = UINT32_MAX;
    const uint32_t index = op.words[2 + i];
    if (index == undefined) return op.b.constant(components.bits, 0);
    if (index >= first.size() + second.size()) invalid("index {} names no component", index);
    return index < first.size() ? first[index] : second[index - first.size()];
  });
}

ir::Value is_index(ir::Builder& b, ir::Value index, unsigned number) {
  return b.ieq(index, b.constant(index->bits, number));
}

void extract_dynamic(Operation& op) {
  const Scalars vector = op.operand(0, op.result(scalar(op.type.scalar_kind)).with_count(0));
  ir::Value index = op.scalar_operand(1, Kind::integer);
  ir::Value chosen = vector[0];
  for (unsigned i = 1; i < vector.size(); ++i) chosen = op.b.select(is_index(op.b, index, i), vector[i], chosen);
  op.define(chosen);
}

void insert_dynamic(Operation& op) {
  const Shape shape = op.result(any(op.type.scalar_kind));
  const Scalars vector = op.operand(0, shape);
  ir::Value component = op.operand(1, shape.with_count(1))[0];
  ir::Value index = op.scalar_operand(2, Kind::integer);
  op.define_each([&](unsigned i) { return op.b.select(is_index(op.b, index, i), component, vector[i]); });
}

void copy(Operation& op) {
  if (op.type.kind != Kind::pointer) return op.define(op.operand(0, op.type));
  check_same_type(op.context, op.operand_type(0), op.type);
  define_pointer(op.context, op.id, op.type, pointer_of(op.context, op.words[0]));
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpUndef, [](Operation& op) { op.define_null(); }},
    {OpCompositeConstruct, construct},
    {OpCompositeExtract, extract},
    {OpCompositeInsert, insert},
    {OpVectorShuffle, shuffle},
    {OpVectorExtractDynamic, extract_dynamic},
    {OpVectorInsertDynamic, insert_dynamic},
    {OpCopyObject, copy},
    {OpExpectKHR, copy},
    {OpCopyLogical, copy},
};

}  // namespace

std::span<const Rule> composite_rules() { return rules; }

}  // namespace scoria::spirv
