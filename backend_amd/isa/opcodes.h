// The gfx1100 instructions that Scoria knows, under LLVM's names. The emulator runs all of them, and no others.
//
// The rows are in table/: X(name, format, number in that format, type of dst, of src[0], src[1], src[2], traits).
// For a memory instruction, the types of dst and src[1] are those of the value in memory.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace scoria::amd {

// An instruction's shortest encoding. Most of vop1, vop2 and vopc can also be encoded as vop3.
// clang-format off
enum class Format : uint8_t {
  sop1, sop2, sopc, sopk, sopp, smem,
  vop1, vop2, vopc, vop3, vop3p, vinterp,
  ldsdir, ds, exp,
  flat, global, scratch, mubuf, mtbuf, mimg,
};

// `b` is unsigned or just bits. A mask has a bit for each lane: one SGPR in wave32, two in wave64.
enum class Type : uint8_t {
  none, b8, i8, b16, i16, f16, b16x2, i16x2, f16x2, b32, i32, f32, b64, i64, f64, b96, b128, b256, b512, mask,
};
// clang-format on

constexpr unsigned size_in_bytes(Type type) {
  constexpr std::array<uint8_t, 20> sizes = {0, 1, 1, 2, 2, 2, 4, 4, 4, 4, 4, 4, 8, 8, 8, 12, 16, 32, 64, 0};
  return sizes[static_cast<size_t>(type)];
}
constexpr bool is_float(Type t) { return t == Type::f16 || t == Type::f16x2 || t == Type::f32 || t == Type::f64; }
constexpr bool is_signed(Type t) { return t == Type::i8 || t == Type::i16 || t == Type::i32 || t == Type::i64; }

// Whether min, max and add are signed, unsigned or floating follows from the row's type.
// clang-format off
enum class Atomic : uint8_t {
  none, swap, compare_swap, add, subtract, min, max, bit_and, bit_or, bit_xor, increment, decrement,
};
// clang-format on

using Traits = uint64_t;
namespace trait {
enum : Traits {
  // Operands that the instruction does not name. Vector instructions read exec without saying so.
  reads_scc = 1ULL << 0,
  writes_scc = 1ULL << 1,
  reads_exec = 1ULL << 2,
  writes_exec = 1ULL << 3,
  reads_vcc = 1ULL << 4,
  reads_m0 = 1ULL << 5,
  reads_dst = 1ULL << 6,
  branches = 1ULL << 7,

  // The vector ALU.
  carries = 1ULL << 8,  // It also writes a mask, Instruction::carry.
  transcendental = 1ULL << 9,
  short_only = 1ULL << 10,      // It has no vop3 form.
  no_dpp = 1ULL << 11,          // Nor has anything with a 64-bit operand.
  mixed = 1ULL << 12,           // v_fma_mix*: op_sel_hi makes a source f16.
  literal_src1 = 1ULL << 13,    // v_fmamk
  literal_src2 = 1ULL << 14,    // v_fmaak
  saturates = 1ULL << 15,       // An integer instruction that takes `clamp`.
  selects_halves = 1ULL << 16,  // It takes `op_sel`, as all of vop3p does.

  // Memory.
  loads = 1ULL << 17,
  stores = 1ULL << 18,
  formatted = 1ULL << 19,
  low_half = 1ULL << 20,  // It moves 16 bits of the register, and leaves the others.
  high_half = 1ULL << 21,
  two_addresses = 1ULL << 22,
  stride64 = 1ULL << 23,

  // Images. The addresses come in this order: offset, bias, compare, gradients, coordinates, lod or min lod.
  samples = 1ULL << 24,  // It has a sampler.
  gathers = 1ULL << 25,
  has_offset = 1ULL << 26,
  has_bias = 1ULL << 27,
  has_compare = 1ULL << 28,
  has_gradients = 1ULL << 29,
  has_lod = 1ULL << 30,  // An integer level, if it has no sampler.
  has_min_lod = 1ULL << 31,
  lod_zero = 1ULL << 32,
};
inline constexpr unsigned atomic_shift = 56;
constexpr Traits atomic(Atomic operation) { return static_cast<Traits>(operation) << atomic_shift; }
}  // namespace trait

enum class Opcode : uint16_t {
#define X(name, ...) name,
#include "backend_amd/isa/table/rows.h"
#undef X
  count
};

struct OpcodeInfo {
  std::string_view name;
  Format format;
  uint16_t number;
  Type dst;
  std::array<Type, 3> src;
  Traits traits;

  // Whether it has any of them.
  bool has(Traits wanted) const { return (traits & wanted) != 0; }
  Atomic atomic() const { return static_cast<Atomic>(traits >> trait::atomic_shift); }
  bool is_salu() const { return format <= Format::sopp; }
  bool is_valu() const { return format >= Format::vop1 && format <= Format::vinterp; }
  bool is_vmem() const { return format >= Format::flat; }
};

extern const std::array<OpcodeInfo, static_cast<size_t>(Opcode::count)> opcode_table;
inline const OpcodeInfo& info(Opcode opcode) { return opcode_table[static_cast<size_t>(opcode)]; }

}  // namespace scoria::amd
