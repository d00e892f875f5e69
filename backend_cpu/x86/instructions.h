// The x86 opcodes, and how they use the fields of a machine instruction.
#pragma once

#include <cstdint>

#include "codegen/machine_ir.h"
#include "codegen/register_allocator.h"

namespace scoria::cpu {

using codegen::Reg;

enum class X86 : uint16_t {
  copy = codegen::op_copy,
  last_generic = codegen::first_target_op - 1,
#define INSTRUCTION(name, ...) name,
#include "backend_cpu/x86/instructions.def"
#undef INSTRUCTION
};

struct X86Info {
  codegen::RegClass def_class;
  uint8_t traits;
};

namespace detail {
using namespace codegen::inst_trait;
inline constexpr X86Info x86_table[] = {
#define INSTRUCTION(name, reg_class, traits, ...) {codegen::RegClass::reg_class, traits},
#include "backend_cpu/x86/instructions.def"
#undef INSTRUCTION
};
}  // namespace detail

constexpr const X86Info& info(X86 op) { return detail::x86_table[static_cast<size_t>(op) - codegen::first_target_op]; }

// Indices into Inst::uses, Inst::modifiers and Inst::immediates.
enum : uint8_t { use_a, use_m, use_c, use_base, use_index };
enum : uint8_t { modifier_source, modifier_scale, modifier_bytes };
enum : uint8_t { imm_displacement, imm_main, imm_window_offset, imm_size };
static_assert(use_m == codegen::memory_use);

// Where the m operand is. The last four are memory, each with its own base register.
enum class Source : uint8_t { reg, immediate, constant, worker, frame, pointer };

// The low four bits of a conditional jump. The lowest negates it.
enum class Condition : uint8_t {
  below = 2,
  above_equal = 3,
  equal = 4,
  not_equal = 5,
  below_equal = 6,
  above = 7,
  less = 12,
  greater_equal = 13,
};
constexpr Condition operator!(Condition condition) { return static_cast<Condition>(static_cast<int>(condition) ^ 1); }

// With an ir::AtomicOp in the immediate of X86::atomic: other threads can see the memory.
inline constexpr int32_t atomic_locked = 0x100;

// Places 0 to 15 are the general registers and 16 to 31 the vector ones. Never allocated: rax and rdx, which
// sequences use; rsp; rbp, which points to the Frame; r15, which points to the Worker.
inline constexpr codegen::Place first_vector_place = 16;
inline constexpr codegen::RegisterFile register_file = {0b0111'1111'1100'1010, 0xffff'0000};

}  // namespace scoria::cpu
