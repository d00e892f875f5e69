// One subgroup, running in lockstep. Its stack is explicit, so that it can stop at a barrier at any depth.
#pragma once

#include "ir/interpreter/memory.h"
#include "ir/interpreter/registers.h"

namespace scoria::ir::interpreter {

class Subgroup {
 public:
  Subgroup(const Workgroup& workgroup, Memory& memory, Registers registers, uint32_t first_invocation)
      : workgroup_(workgroup), memory_(memory), registers_(std::move(registers)), first_invocation_(first_invocation) {}

  void start();
  // Returns the barrier where it stopped, or null once it has ended.
  const Instr* run_to_barrier();

 private:
  // A construct or a call that is running.
  struct Frame {
    const Instr* instr = nullptr;  // Null for the entry point.
    LaneSet arrived;               // Have left it, and wait just after it.
    LaneSet awaiting_else;
  };

  // control_flow.cpp
  void enter(const Instr& instr, const Block& block);
  void enter_if(const Construct& branch);
  void call(const Instr& instr);
  void pass_operands(const Instr& instr, std::span<const Value> receivers);
  void leave(const Instr* target);
  const Instr* current_call() const;

  // operations.cpp
  void execute(const Instr& instr);
  void execute_alu(const Instr& instr);
  uint64_t lane_result(const Instr& instr, unsigned lane);
  uint64_t element_pointer(const Instr& instr, unsigned lane);
  void access_memory(const Instr& instr, unsigned lane);

  // subgroup_operations.cpp
  uint64_t cross_lane_result(const Instr& instr, unsigned lane);
  LaneSet true_lanes(const Instr* condition);
  uint64_t combine(const Instr& instr, uint64_t lanes);

  uint64_t operand(const Instr& instr, size_t index, unsigned lane) {
    return registers_.of(instr.operand(index))[lane];
  }

  const Workgroup& workgroup_;
  Memory& memory_;
  Registers registers_;
  uint32_t first_invocation_;

  const Instr* next_ = nullptr;
  LaneSet active_;
  std::vector<Frame> frames_;
  uint64_t steps_ = 0;
};

}  // namespace scoria::ir::interpreter
