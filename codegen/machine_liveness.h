// Which virtual registers are live where, and how far off their next use is.
// Each register is traced back from its uses, so the cost is the size of the answer, not blocks times registers.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "codegen/machine_ir.h"

namespace scoria::codegen {

// Instructions are numbered in block order, with one number left over at the end of each block.
using Position = uint32_t;

struct Interval {
  Position first = UINT32_MAX;
  Position last = 0;
};

class MachineLiveness {
 public:
  using Pressure = std::array<uint32_t, reg_class_count>;

  // Also marks each instruction's last uses, and dead defs.
  explicit MachineLiveness(MachineFunction& function);

  // Sorted.
  std::span<const Reg> live_in(BlockId block) const { return blocks_[block].live_in; }
  bool is_live_in(Reg reg, BlockId block) const;
  // The most registers that are live at once in the loop with this header. Huge if it has a clobbering instruction.
  const Pressure& loop_pressure(BlockId header) const { return blocks_[header].pressure; }

  Position start(BlockId block) const { return blocks_[block].span.first; }
  Interval loop_span(BlockId header) const { return {start(header), blocks_[header].loop_end}; }
  // Covers all of the register's life, holes included.
  Interval lifetime(Reg reg) const { return regs_[index(reg)].lifetime; }
  Position last_def(Reg reg) const { return regs_[index(reg)].last_def; }
  std::span<const Position> uses_within(Reg reg, Interval interval) const;
  // Follows back edges, and counts leaving a loop as very far.
  uint32_t distance_to_use(Reg reg, BlockId block, Position position) const;

 private:
  struct BlockFacts {
    std::span<Reg> live_in;  // Part of live_regs_.
    Interval span;
    Position loop_end = 0;
    BlockId loop = no_block;        // The header of the innermost loop that it is in, which may be itself.
    BlockId outer_loop = no_block;  // For a header: the loop round its own.
    Pressure pressure = {};
  };
  struct RegFacts {
    Interval lifetime;
    Position last_def = 0;
    uint32_t first_use = 0;  // An index into use_positions_.
  };

  void number(const MachineFunction& function);
  void list_uses(const MachineFunction& function);
  void trace(const MachineFunction& function);
  void mark_last_uses(MachineFunction& function);
  void extend(Reg reg, Position position);

  std::vector<BlockFacts> blocks_;
  std::vector<RegFacts> regs_;
  std::vector<Reg> live_regs_;
  std::vector<Position> use_positions_;  // By register, then by position.
};

}  // namespace scoria::codegen
