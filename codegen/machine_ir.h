// Machine instructions over virtual registers, in a control-flow graph. Opcodes and immediates are the target's.
//
// It is not in SSA form: a register may be written many times, as masked execution needs. Blocks are in an order in
// which only back edges go backwards, and the blocks of a loop are together.
#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "ir/ir.h"
#include "support/arena.h"

namespace scoria::codegen {

enum class RegClass : uint8_t { scalar, vector };
inline constexpr size_t reg_class_count = 2;

// A virtual register.
enum class Reg : uint32_t { none };
constexpr size_t index(Reg reg) { return static_cast<size_t>(reg); }

// A physical register, numbered across all classes; or the virtual register's own spill slot.
using Place = uint8_t;
inline constexpr size_t max_physical_registers = 32;
inline constexpr Place in_slot = 0xff;

// The opcodes that every target has. The allocator adds the last three, which name one virtual register.
enum : uint16_t { op_copy, op_move, op_spill, op_reload, first_target_op };

namespace inst_trait {
enum : uint8_t {
  none = 0,
  effect = 1 << 0,       // It stays even if its result is unused.
  memory = 1 << 1,       // Its `memory_use` may be read straight from a spill slot.
  commutative = 1 << 2,  // In its first two uses.
  clobbers = 1 << 3,     // No register survives it.
};
}  // namespace inst_trait

inline constexpr size_t max_uses = 5;
inline constexpr size_t memory_use = 1;  // Also where a copy's source is.

// It reads all its uses before it writes its def, so they may share a register.
struct Inst {
  uint16_t op = op_copy;
  uint8_t traits = inst_trait::none;
  std::array<uint8_t, 3> modifiers = {};
  // Set by MachineLiveness: one bit for each use that is the last; and whether nothing reads the def.
  uint8_t last_uses = 0;
  bool def_is_dead = false;
  Reg def = Reg::none;
  std::array<Reg, max_uses> uses = {};
  std::array<int32_t, 4> immediates = {};
  ir::LocationId location = ir::LocationId::unknown;
  // Set by allocate_registers.
  Place def_place = in_slot;
  std::array<Place, max_uses> use_places = {};
};

using BlockId = uint32_t;
inline constexpr BlockId no_block = UINT32_MAX;

struct MachineBlock {
  explicit MachineBlock(Arena& arena) : predecessors(&arena) {}

  std::span<const BlockId> successors() const {
    return {targets.data(), targets[0] == no_block ? 0U : targets[1] == no_block ? 1U : 2U};
  }

  // With two targets, the last instruction is a branch that chooses between them. With none, the function returns.
  std::vector<Inst> insts;  // Not in the arena, where all that it outgrew would stay and cost page faults.
  std::array<BlockId, 2> targets = {no_block, no_block};
  std::pmr::vector<BlockId> predecessors;
  BlockId latch = no_block;  // If it is a loop's header: the loop's last block.
  bool cold = false;         // Best placed out of line.
};

struct MachineFunction {
  Reg new_reg(RegClass reg_class) {
    classes.push_back(reg_class);
    return static_cast<Reg>(classes.size() - 1);
  }
  BlockId new_block() {
    blocks.emplace_back(arena);
    return blocks.size() - 1;
  }
  RegClass class_of(Reg reg) const { return classes[index(reg)]; }
  size_t reg_count() const { return classes.size(); }

  Arena arena;
  std::vector<RegClass> classes = {RegClass::scalar};
  std::vector<MachineBlock> blocks;
};

// Renumbers the blocks to follow `order`, drops those that its first cannot reach, and finds predecessors and loops.
void arrange_blocks(MachineFunction& function, std::span<const BlockId> order);

// Drops instructions that have no effect and whose results nothing reads.
void remove_dead_insts(MachineFunction& function);

}  // namespace scoria::codegen
