// Makes instructions that the hardware can encode, out of any operands.
#pragma once

#include <span>

#include "backend_intel/compiler/machine/program.h"
#include "codegen/recent_values.h"

namespace scoria::intel {

enum class Recent : uint8_t { constant, block, reciprocal, lane_id, barycentric, vertex_inputs };

class Emitter {
 public:
  // Without scalars, the thread bank holds only what one IR instruction needs.
  Emitter(MachineProgram& machine_program, bool keeps_scalars);

  uint8_t width() const { return program.parameters.width; }
  uint8_t half_width() const { return std::min(width(), lanes_in_half); }

  Arg new_lanes(unsigned values = 1) { return program.new_tuple(Bank::lane, values); }
  Arg new_scalar() { return program.new_tuple(Bank::thread, 1); }
  // Whole registers of the thread bank, which are then written a part at a time.
  Arg new_registers(unsigned count);

  // For one lane and regardless of the mask if `dst` is a scalar, and otherwise for the active lanes. A `dst` of no
  // bank is the null register.
  Inst& emit(Opcode opcode, Arg dst, Arg a = {}, Arg b = {}, Arg c = {});
  // For the first `lanes`, regardless of the mask.
  Inst& emit_unmasked(uint8_t lanes, Opcode opcode, Arg dst, Arg a, Arg b = {});
  // Limits the last instruction to some of the lanes. A value that is made in pieces starts with lane 0.
  // Operands in the thread bank are taken to start at `first`, and the others are moved on to it.
  void restrict_last(uint8_t first, uint8_t lanes);
  // A new value of that type, which is a scalar if the sources are. Sources of 32 bits are read as that type too.
  Arg op(Opcode opcode, Type type, Arg a, Arg b = {}, Arg c = {});
  // The same for a move, whose source keeps its type.
  Arg convert(Type type, Arg source);
  Arg result_for(Arg a, Arg b = {}, Arg c = {});
  Inst& last() { return program.insts.back(); }

  void copy(Arg to, Arg from);
  // A register that holds it, if it is an immediate.
  Arg in_register(Arg value);
  // Of a uniform value.
  Arg in_scalar(Arg value);
  // Side by side in the lane bank. One of no bank is left undefined.
  Arg join(std::span<const Arg> values);

  // Each is a scalar. `lanes_in_flag` takes an instruction that sets f0, and gives 0 for the inactive lanes.
  template <typename SetFlag>
  Arg lanes_in_flag(SetFlag&& set_flag) {
    emit(Opcode::mov, architecture(arf::f0), immediate(0));
    set_flag();
    last().pinned = true;
    const Arg lanes = new_scalar();
    emit(Opcode::mov, lanes, architecture(arf::f0));
    return lanes;
  }
  Arg first_active_lane();
  Arg read_lane(Arg value, Arg lane);
  // A copy of the active lanes, in the thread bank and in their order.
  Arg in_order_of_lanes(Arg value);
  Arg lane_id();

  Inst& marker(InstKind kind, Label label = 0);
  // Adds an instruction as it is.
  Inst& append(Opcode opcode);

  // What f0 holds, if a later instruction may use it again.
  struct Flag {
    const ir::Instr* condition = nullptr;
    bool is_scalar = false;
  };

  MachineProgram& program;
  const bool has_scalars;
  codegen::RecentValues<Recent, Arg> recent;
  Flag flag;
  ir::LocationId location = ir::LocationId::unknown;
};

}  // namespace scoria::intel
