// Appends x86 instructions to a machine function, loading those operands that an instruction cannot take as they are.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "backend_cpu/x86/operand.h"
#include "codegen/machine_ir.h"

namespace scoria::cpu {

using codegen::BlockId;
using codegen::RegClass;
using VectorConstant = std::array<uint32_t, slice_lanes>;

struct Program {
  codegen::MachineFunction function;
  std::vector<VectorConstant> constants;
};

// A test of scalars, for a branch or a conditional move.
struct Comparison {
  Condition condition;
  unsigned bytes;
  Reg left;
  Operand right;
};

class Assembler {
 public:
  explicit Assembler(Program& program);

  ir::LocationId location = ir::LocationId::unknown;

  // Blocks are laid out in the order in which they are started. One that is left open falls through to the next.
  BlockId new_block() { return program_.function.new_block(); }
  void start(BlockId block);
  BlockId block() const { return block_; }
  bool is_cold() const { return program_.function.blocks[block_].cold; }
  void mark_cold() { program_.function.blocks[block_].cold = true; }
  void jump(BlockId target);
  void branch(const Comparison& test, BlockId if_true, BlockId if_false);
  void branch_any(Operand lanes, Operand also, BlockId if_any, BlockId if_none);
  void finish();

  // While it lives, instructions go to the end of an earlier block, just before its branch.
  class Detour {
   public:
    Detour(Assembler& assembler, BlockId block)
        : assembler_(assembler), saved_(std::exchange(assembler.block_, block)) {}
    ~Detour() { assembler_.block_ = saved_; }
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;

   private:
    Assembler& assembler_;
    BlockId saved_;
  };

  Operand constant(const VectorConstant& lanes);
  Operand splat(uint32_t lane) { return constant({lane, lane, lane, lane, lane, lane, lane, lane}); }
  Operand splat_64(uint64_t lane);
  Operand zeros() { return splat(0); }
  Operand ones() { return splat(~0U); }
  VectorConstant lanes_of(Operand constant) const { return program_.constants[constant.displacement / vector_bytes]; }
  bool is_zeros(Operand value) const;

  Reg new_reg(RegClass reg_class) { return program_.function.new_reg(reg_class); }
  Reg vector_reg(Operand value);
  Reg scalar_reg(Scalar value, unsigned bytes = 4);
  // An immediate if it fits one.
  Operand scalar_operand(Scalar value, unsigned bytes = 4);
  void copy(Reg to, Reg from);

  Reg vector(X86 op, Operand a, Operand m, int32_t immediate = 0);
  Reg vector(X86 op, Operand m, int32_t immediate = 0) { return vector(op, {}, m, immediate); }
  Reg blend(Operand mask, Operand if_set, Operand if_clear);
  Reg multiply_add(X86 op, Operand a, Operand b, Operand addend);
  void store(X86 op, Operand address, Operand value, int32_t immediate = 0);

  Reg scalar(X86 op, unsigned bytes, Reg a, Operand m, int32_t immediate = 0, Reg c = Reg::none);
  Reg scalar(X86 op, unsigned bytes, Operand m) { return scalar(op, bytes, Reg::none, m); }
  Reg set_if(const Comparison& test);
  Reg move_if(const Comparison& test, Reg if_true, Reg if_false);
  void store_scalar(unsigned bytes, Operand address, Reg value);

  // One of the bounds-checking instructions.
  Reg check(X86 op, const Window& window, Reg a = Reg::none, Reg c = Reg::none);
  void effect(X86 op, Reg a = Reg::none);

 private:
  struct LoadedConstant {
    Operand value;
    Reg reg = Reg::none;
    BlockId block = codegen::no_block;
    size_t position = 0;
  };

  codegen::Inst& append(X86 op, Reg a, Operand m);
  Reg define(codegen::Inst& inst);
  void end_block(BlockId first, BlockId second);

  Program& program_;
  std::vector<BlockId> order_;
  BlockId block_ = codegen::no_block;
  std::pmr::map<VectorConstant, int32_t> constant_offsets_;
  LoadedConstant last_constant_;
};

}  // namespace scoria::cpu
