// Works on a batch one lane at a time, by way of the Worker's lane tables.
#pragma once

#include "backend_cpu/select/lane_moves.h"
#include "backend_cpu/select/selection.h"

namespace scoria::cpu {

// One bit for each lane that is set. Empty `lanes` means all.
Reg lane_bits(Selection& s, Lanes lanes);

// Puts every lane in a table, at 32 or 64 bits.
void write_lane_table(Selection& s, const ir::Instr& value, unsigned table);

// A value whose lanes can be read by a run-time index. It takes a lane table unless it is uniform.
class StagedValue {
 public:
  StagedValue() = default;
  StagedValue(Selection& s, const ir::Instr& value, unsigned table);

  Scalar read(Selection& s, Reg lane) const;

 private:
  const ir::Instr* value_ = nullptr;
  unsigned table_ = 0;
};

// Emits a loop that runs `body(lane)` for each active lane, in order.
template <typename Body>
void for_each_active_lane(Selection& s, Body body) {
  Assembler& a = s.a;
  const Reg remaining = a.new_reg(RegClass::scalar);
  a.copy(remaining, lane_bits(s, s.mask));
  const BlockId header = a.new_block();
  const BlockId done = a.new_block();
  const bool cold = a.is_cold();
  a.start(header);
  if (cold) a.mark_cold();
  body(a.scalar(X86::tzcnt, 8, remaining));
  a.copy(remaining, a.scalar(X86::blsr, 8, remaining));
  a.branch({Condition::not_equal, 8, remaining, Operand::immediate(0)}, header, done);
  a.start(done);
  if (cold) a.mark_cold();
}

}  // namespace scoria::cpu
