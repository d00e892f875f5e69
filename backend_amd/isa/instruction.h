// One gfx1100 instruction with its registers assigned: what the encoder takes and the decoder gives.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "backend_amd/isa/opcodes.h"

namespace scoria::amd {

inline constexpr unsigned max_sgprs = 106;
inline constexpr unsigned max_vgprs = 256;

// A constant, or the first register of a tuple, by its number in the hardware's 9-bit source field.
struct Operand {
  static constexpr uint16_t first_constant = 128;
  static constexpr uint16_t literal_code = 255;
  static constexpr uint16_t first_vgpr = 256;
  static constexpr uint16_t none_code = 512;

  uint16_t code = none_code;
  uint32_t literal = 0;

  constexpr bool is_none() const { return code == none_code; }
  constexpr bool is_vgpr() const { return code >= first_vgpr && code < none_code; }
  constexpr bool is_scalar() const { return code < first_constant; }  // An SGPR, vcc, null, m0 or exec.
  constexpr bool is_constant() const { return code >= first_constant && code < first_vgpr; }
  constexpr bool is_literal() const { return code == literal_code; }
  constexpr unsigned index() const { return code % first_vgpr; }
  // A later register of the tuple.
  constexpr Operand operator+(unsigned n) const { return {static_cast<uint16_t>(code + n)}; }
  bool operator==(const Operand&) const = default;
};

constexpr Operand sgpr(unsigned index) { return {static_cast<uint16_t>(index)}; }
constexpr Operand vgpr(unsigned index) { return {static_cast<uint16_t>(Operand::first_vgpr + index)}; }
constexpr Operand literal(uint32_t bits) { return {Operand::literal_code, bits}; }
inline constexpr Operand vcc{106}, vcc_hi{107}, null_sgpr{124}, m0{125}, exec{126}, exec_hi{127};
// As 64-bit sources: where LDS and scratch lie among flat addresses.
inline constexpr Operand shared_base{235}, private_base{237};

// These bits as an operand of that type: an inline constant if there is one, or else a literal. A literal has 32 bits,
// so most 64-bit values have neither.
std::optional<Operand> constant(uint64_t bits, Type type);
inline Operand constant32(uint32_t bits) { return *constant(bits, Type::b32); }
// The inverse. It has no value for a code that is no constant of this chip.
std::optional<uint64_t> constant_value(Operand operand, Type type);

// Data-parallel primitives: src[0] comes from another lane.
struct Dpp {
  enum class Kind : uint8_t { none, dpp16, dpp8 };
  Kind kind = Kind::none;
  uint8_t row_mask = 0xf;       // dpp16: the rows of 16 lanes that are written,
  uint8_t bank_mask = 0xf;      // and the groups of 4 within each row.
  bool bound_ctrl = false;      // dpp16: a missing source reads as 0, instead of leaving the lane unwritten.
  bool fetch_inactive = false;  // An inactive source lane is not missing.
  uint32_t control = 0;         // dpp16: one of those below. dpp8: three bits for each lane of eight.

  static constexpr uint32_t quad_perm(unsigned a, unsigned b, unsigned c, unsigned d) {
    return a | b << 2 | c << 4 | d << 6;
  }
  // To be added to a count: 1 to 15 for the first three, 0 to 15 for the others. row_shr reads lower lanes.
  static constexpr uint32_t row_shl = 0x100, row_shr = 0x110, row_ror = 0x120, row_share = 0x150, row_xmask = 0x160;
  static constexpr uint32_t row_mirror = 0x140, row_half_mirror = 0x141;

  bool operator==(const Dpp&) const = default;
};

enum class ImageDim : uint8_t { d1, d2, d3, cube, d1_array, d2_array, d2_msaa, d2_msaa_array };
unsigned coordinate_count(ImageDim dim);
unsigned gradient_count(ImageDim dim);  // For each of x and y.

namespace export_target {
inline constexpr uint8_t mrt0 = 0, mrtz = 8, pos0 = 12, prim = 20, dual_src_blend0 = 21;
}

// Where the operands go. One that the instruction lacks, or that is `off`, stays none.
//
//   format     dst      src[0]       src[1]  src[2]      src[3]   immediate
//   ALU        result   sources, in LLVM's order. vcc is named like any other mask: a comparison's is dst.
//   sopk       result   what s_cmpk and s_waitcnt_* read          16 bits, unsigned
//   sopp                                                          16 bits, unsigned; a branch counts dwords from its
//   end smem       result   base         offset or null_sgpr          offset ds         result   address      data more
//   data            offset, or offset0 | offset1 << 8 flat...    result   address      data    SGPR base offset
//   m[ut]buf   result   index,offset data    descriptor  soffset  offset
//   mimg       result   addresses    data    descriptor  sampler
//   ldsdir     result                                             attribute * 4 + component
//   exp                 four components                           target
//
// An atomic outside LDS has a dst exactly if `glc` is set; for buffers and images it must be the data's register.
// For compare-and-swap, the new value comes first and then the comparand, and dst has only the old value.
// An image's addresses are consecutive VGPRs from src[0], or, if src[4] is given, are src[0] and src[4] to src[7],
// where the last holds all that remain.
struct Instruction {
  static constexpr unsigned max_sources = 8;
  static constexpr unsigned address = 0, data = 1, resource = 2, soffset = 3, sampler = 3, more_addresses = 4;

  Opcode opcode = Opcode::s_nop;
  Operand dst;
  Operand carry;
  std::array<Operand, max_sources> src;
  int32_t immediate = 0;

  // The vector ALU. neg, abs and op_sel have a bit for each source; bit 3 of op_sel is dst's.
  bool force_vop3 = false;  // Otherwise the shortest encoding is used.
  uint8_t neg = 0;
  uint8_t abs = 0;  // In vop3p this is neg_hi, except for v_fma_mix*.
  uint8_t op_sel = 0;
  uint8_t op_sel_hi = 0;  // vop3p: 7 for plain packed arithmetic, even with two sources.
  uint8_t omod = 0;       // Times 1, 2, 4 or 0.5.
  bool clamp = false;
  Dpp dpp;
  uint8_t wait = 0;  // vinterp: wait_exp, 7 for none. ldsdir: wait_vdst, 15 for none.
  // The second half of a dual-issue pair, with its dst in `carry` and its sources from src[4]. See make_dual().
  Opcode dual = Opcode::count;

  // Memory.
  bool glc = false;
  bool slc = false;
  bool dlc = false;
  bool idxen = false;
  bool offen = false;
  uint8_t buffer_format = 0;  // mtbuf: see buffer_formats.h.
  uint8_t dmask = 0;
  ImageDim dim = ImageDim::d1;
  bool unorm = false;

  bool done = false;  // exp

  bool is_dual() const { return dual != Opcode::count; }
  bool operator==(const Instruction&) const = default;
};

// Two wave32 instructions that issue together. encode() checks the rules on their opcodes and register banks.
Instruction make_dual(const Instruction& x, const Instruction& y);
std::array<Instruction, 2> split_dual(const Instruction& pair);

// The immediate of s_waitcnt: how many operations of each kind may still be outstanding.
struct WaitCounts {
  uint8_t vm = 63;
  uint8_t exp = 7;
  uint8_t lgkm = 63;

  constexpr int32_t immediate() const { return vm << 10 | lgkm << 4 | exp; }
  static constexpr WaitCounts of(int32_t bits) {
    return {static_cast<uint8_t>(bits >> 10 & 63), static_cast<uint8_t>(bits & 7),
            static_cast<uint8_t>(bits >> 4 & 63)};
  }
};

// Immediates of s_waitcnt_depctr that each wait for one counter to reach zero. `&` combines them.
namespace depctr {
inline constexpr int32_t va_vdst = 0x0fff, vm_vsrc = 0xffe3, sa_sdst = 0xfffe;
constexpr bool waits_for(int32_t immediate, int32_t counter) { return (immediate & ~counter) == 0; }
}  // namespace depctr

// Immediates of s_sendmsg.
namespace message {
inline constexpr int32_t dealloc_vgprs = 3, gs_alloc_req = 9;
}

}  // namespace scoria::amd
