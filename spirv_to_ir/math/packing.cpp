#include "spirv_to_ir/math/packing.h"

namespace scoria::spirv {
namespace {

using ir::Op;
using ir::Value;

// The integer that stands for 1.
double unit(unsigned bits, Encoding encoding) {
  return static_cast<double>(bit_mask(encoding == Encoding::snorm ? bits - 1 : bits));
}

Value encode(Real x, unsigned bits, Encoding encoding) {
  ir::Builder& b = x.b;
  if (encoding == Encoding::half) return b.convert(Op::u2u, 32, b.convert(Op::f2f, 16, x));
  const Real clamped = min(max(x, encoding == Encoding::snorm ? -1.0 : 0.0), 1.0);
  Value integer = b.convert(Op::f2i, 32, (clamped * unit(bits, encoding)).apply(Op::fround_even));
  return encoding == Encoding::snorm ? b.iand(integer, b.u32(bit_mask(bits))) : integer;
}

}  // namespace

Value join_bits(ir::Builder& b, std::span<const Value> parts) {
  if (parts.size() == 1) return parts[0];
  Value low = join_bits(b, parts.first(parts.size() / 2));
  Value high = join_bits(b, parts.last(parts.size() / 2));
  if (low->bits == 32) return b.pack_64(low, high);
  Value shifted = b.ishl(b.convert(Op::u2u, 2 * low->bits, high), b.u32(low->bits));
  return b.ior(b.convert(Op::u2u, 2 * low->bits, low), shifted);
}

Value split_bits(ir::Builder& b, Value whole, unsigned bits, unsigned index) {
  if (bits == whole->bits) return whole;
  const unsigned offset = bits * index;
  if (whole->bits == 64) whole = offset < 32 ? b.unpack_low(whole) : b.unpack_high(whole);
  return resize(b, Op::u2u, bits, offset % 32 ? b.ushr(whole, b.u32(offset % 32)) : whole);
}

Value extract_field(ir::Builder& b, Value word, unsigned bits, unsigned index, bool is_signed) {
  if (!is_signed) return b.iand(b.ushr(word, b.u32(bits * index)), b.u32(bit_mask(bits)));
  return b.ishr(b.ishl(word, b.u32(32 - bits * (index + 1))), b.u32(32 - bits));
}

Value low_bits(ir::Builder& b, unsigned bits, Value count) {
  Value all = b.constant(bits, bit_mask(bits));
  Value some = b.inot(b.ishl(all, count));
  return b.select(b.ult(count, b.u32(bits)), some, all);
}

Value pack_floats(ir::Builder& b, std::span<const Value> floats, Encoding encoding) {
  const Exact exact(b);
  const unsigned bits = 32 / floats.size();
  Value word = encode({b, floats[0]}, bits, encoding);
  for (unsigned i = 1; i < floats.size(); ++i) {
    word = b.ior(word, b.ishl(encode({b, floats[i]}, bits, encoding), b.u32(bits * i)));
  }
  return word;
}

Value unpack_float(ir::Builder& b, Value word, unsigned bits, unsigned index, Encoding encoding) {
  if (encoding == Encoding::half) {
    const Exact exact(b);
    return b.convert(Op::f2f, 32, split_bits(b, word, bits, index));
  }
  const bool is_signed = encoding == Encoding::snorm;
  const Real integer = {b, b.convert(Op::i2f, 32, extract_field(b, word, bits, index, is_signed))};
  const Real x = integer / unit(bits, encoding);
  return is_signed ? max(x, -1.0) : x;
}

}  // namespace scoria::spirv
