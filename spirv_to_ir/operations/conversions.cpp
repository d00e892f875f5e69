// Conversions between numbers, bit casts, and conversions of device addresses.
#include "spirv_to_ir/math/float_bits.h"
#include "spirv_to_ir/math/packing.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

using ir::Op;

template <Op conversion, Kind from, Kind to>
void convert(Operation& op) {
  const Shape result = op.result(any(to));
  const Scalars x = op.operand(0, result.with_kind(from));
  op.define_each([&](unsigned i) {
    return from == to ? resize(op.b, conversion, result.bits, x[i]) : op.b.convert(conversion, result.bits, x[i]);
  });
}

void convert_floats(Operation& op) {
  const std::optional mode = op.context.ids.decorations(op.id).get(spv::Decoration::FPRoundingMode);
  const bool narrows = op.type.bits < op.operand_type(0).bits;
  if (!narrows || !mode || *mode == static_cast<uint32_t>(spv::FPRoundingMode::RTE)) {
    return convert<Op::f2f, Kind::floating, Kind::floating>(op);
  }
  if (*mode != static_cast<uint32_t>(spv::FPRoundingMode::RTZ) || op.type.bits != 16) {
    unsupported("FPRoundingMode {} is not supported for {} bits", *mode, op.type.bits);
  }
  convert<Op::f2f_rtz, Kind::floating, Kind::floating>(op);
}

void quantize(Operation& op) {
  const Scalars x = op.operand(0, op.result({Kind::floating, 32}));
  op.define_each([&](unsigned i) { return quantize_to_half({op.b, x[i]}); });
}

// Returns its size in bits.
unsigned check_has_plain_bits(const Type& type) {
  const bool is_address = type.kind == Kind::pointer && type.storage == spv::StorageClass::PhysicalStorageBuffer;
  if (!is_address)
    check_shape(type, any(type.scalar_kind == Kind::floating ? Kind::floating : Kind::integer), "each side");
  return type.bits * type.scalars;
}

void bitcast(Operation& op) {
  if (check_has_plain_bits(op.type) != check_has_plain_bits(op.operand_type(0)))
    invalid("the two sides differ in size");
  const Scalars x = op.operand(0);
  const unsigned from = x[0]->bits;
  const unsigned to = op.type.bits;
  op.define_each([&](unsigned i) {
    if (to > from) return join_bits(op.b, x.subspan(i * (to / from), to / from));
    return split_bits(op.b, x[i / (from / to)], to, i % (from / to));
  });
}

template <Kind from, Kind to>
void convert_address(Operation& op) {
  check_has_plain_bits(op.type);
  check_has_plain_bits(op.operand_type(0));
  op.define(resize(op.b, Op::u2u, op.result(scalar(to)).bits, op.scalar_operand(0, from)));
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpConvertFToU, convert<Op::f2u, Kind::floating, Kind::integer>},
    {OpConvertFToS, convert<Op::f2i, Kind::floating, Kind::integer>},
    {OpConvertUToF, convert<Op::u2f, Kind::integer, Kind::floating>},
    {OpConvertSToF, convert<Op::i2f, Kind::integer, Kind::floating>},
    {OpUConvert, convert<Op::u2u, Kind::integer, Kind::integer>},
    {OpSConvert, convert<Op::i2i, Kind::integer, Kind::integer>},
    {OpFConvert, convert_floats},
    {OpQuantizeToF16, quantize},
    {OpBitcast, bitcast},
    {OpConvertPtrToU, convert_address<Kind::pointer, Kind::integer>},
    {OpConvertUToPtr, convert_address<Kind::integer, Kind::pointer>},
};

}  // namespace

std::span<const Rule> conversion_rules() { return rules; }

}  // namespace scoria::spirv
