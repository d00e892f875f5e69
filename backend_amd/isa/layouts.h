// Where each encoding keeps its fields. The encoder and the decoder both read this.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "backend_amd/isa/opcodes.h"

namespace scoria::amd {

// src0 to src7 are Instruction::src. `present` has a bit for each optional operand of the format that is given.
// clang-format off
enum class Field : uint8_t {
  src0, src1, src2, src3, src4, src5, src6, src7, dst, carry,
  opcode, dual, immediate, present, neg, abs, op_sel, op_sel_hi, omod, clamp, wait,
  glc, slc, dlc, idxen, offen, buffer_format, dmask, dim, unorm, done,
  count,
};
// clang-format on

// `width` bits of the field, from its bit `skipped` up, stand at bit `position` of the instruction.
struct Placement {
  Field field;
  uint8_t position;
  uint8_t width;
  uint8_t skipped = 0;
};

struct Layout {
  uint32_t signature;  // The bits of the first dword that mark the encoding,
  uint32_t mask;       // and which those are.
  uint8_t dwords;      // Without a literal, a DPP word or an image's further addresses.
  std::span<const Placement> placements;
};

const Layout& layout_of(Format format);
extern const Layout vop3_carry_layout;
extern const Layout dual_layout;

// The opcodes that can be half of a pair, by their number there. The first half has only four bits for it.
extern const std::array<Opcode, 19> dual_opcodes;

// What is added to the number of an opcode when it is encoded as vop3.
constexpr unsigned vop3_offset(Format format) {
  return format == Format::vop1 ? 384 : format == Format::vop2 ? 256 : 0;
}

}  // namespace scoria::amd
