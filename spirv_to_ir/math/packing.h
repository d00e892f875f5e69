// Several numbers in the bits of one. The first is always in the lowest bits.
#pragma once

#include <span>

#include "spirv_to_ir/math/real.h"

namespace scoria::spirv {

// The parts have one width, and fill 8 to 64 bits.
ir::Value join_bits(ir::Builder& b, std::span<const ir::Value> parts);
// Part `index` of those that have `bits` bits.
ir::Value split_bits(ir::Builder& b, ir::Value whole, unsigned bits, unsigned index);
// The same part of a 32-bit word, extended to 32 bits.
ir::Value extract_field(ir::Builder& b, ir::Value word, unsigned bits, unsigned index, bool is_signed);
// A value of `bits` bits with the lowest `count` set, where `count` may be all of them.
ir::Value low_bits(ir::Builder& b, unsigned bits, ir::Value count);

enum class Encoding : uint8_t { unorm, snorm, half };

// Between 32-bit floats and the two or four fields of a 32-bit word.
ir::Value pack_floats(ir::Builder& b, std::span<const ir::Value> floats, Encoding encoding);
ir::Value unpack_float(ir::Builder& b, ir::Value word, unsigned bits, unsigned index, Encoding encoding);

}  // namespace scoria::spirv
