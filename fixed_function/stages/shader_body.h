// What both stages do with a shader's own code: move it into their loop, and take its outputs.
#pragma once

#include <array>

#include "fixed_function/generator.h"
#include "ir/walk.h"

namespace scoria::fixed_function {

// The words of one slot. One that the shader does not write has a null value.
using OutputWords = std::array<Int, 4>;

class ShaderBody {
 public:
  // Widens the shader's subgroup to a whole step, if it cannot tell. The generator starts before the shader's code.
  ShaderBody(ir::Shader& shader, const ir::AluOptions& target);

  Generator& generator() { return generator_; }
  // Until the code is moved.
  const ir::Block& code() const { return impl_.body; }

  // Moves the code to the generator's cursor, and calls `visit(outermost)` after each instruction that is nested in no
  // other. That may remove it. Stores to outputs are not moved, but noted.
  template <typename Visit>
  void move_here(Visit visit) {
    while (next_->op != ir::Op::return_) {
      ir::Instr& instr = *std::exchange(next_, next_->next);
      if (instr.op == ir::Op::store_output) {
        take_output(instr);
        continue;
      }
      const ir::Cursor end = builder_.cursor();
      ir::move(instr, end);
      visit(instr);
      builder_.advance_to(end);
    }
  }

  // Replaces each instruction in `outermost`, and itself, for which `lower` gives a value. That builds just before
  // `outermost`, so that what it makes is in scope in all the code that follows.
  template <typename Lower>
  void replace_inputs(ir::Instr& outermost, Lower lower) {
    const auto visit = [&](ir::Instr& instr) {
      builder_.advance_to(ir::Cursor::before(outermost));
      if (ir::Value value = lower(instr)) ir::replace(instr, value);
    };
    outermost.as_construct() ? for_each_nested(outermost, visit) : visit(outermost);
  }

  const OutputWords& output(ir::Slot slot) const { return outputs_[static_cast<size_t>(slot)]; }
  const OutputWords& output(size_t location) const { return outputs_[location]; }

  // Of the system values that mean the same in both stages. Throws Error for any other.
  Int common_system_value(ir::SystemValue which);

 private:
  void take_output(ir::Instr& store);

  ir::Impl& impl_;
  ir::Instr* next_;
  uint32_t subgroup_size_;
  ir::Builder builder_;
  Generator generator_;
  std::array<OutputWords, static_cast<size_t>(ir::Slot::count)> outputs_ = {};
};

}  // namespace scoria::fixed_function
