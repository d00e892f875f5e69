// What all the stages do with a shader's own code: move it into their loop, and take its outputs.
#pragma once

#include "fixed_function/generator.h"
#include "fixed_function/stages/outputs.h"
#include "ir/walk.h"

namespace scoria::fixed_function {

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

  // Moves the code to the generator's cursor, and calls `lower(instr)` for each instruction at any depth, with the
  // generator just before it. That may remove it. Stores to outputs are the caller's to take.
  template <typename Lower>
  void rewrite_here(Lower lower) {
    const ir::Cursor end = builder_.cursor();
    ir::Instr* first = next_;
    while (next_->op != ir::Op::return_) ir::move(*std::exchange(next_, next_->next), end);
    const auto visit = [&](ir::Instr& instr) {
      builder_.advance_to(ir::Cursor::before(instr));
      lower(instr);
    };
    for (ir::Instr& instr : ir::Chain<ir::Instr, ir::next_instr>(first == next_ ? nullptr : first)) {
      visit(instr);
      for_each_nested(instr, visit);
    }
    builder_.advance_to(end);
  }

  // Builds `shade()` for the step that starts at `first` of a list of `count`; without the padding, if that would show.
  template <typename Shade>
  void without_padding(Int first, Int count, Shade shade) {
    padding_would_show_ ? generator_.when(first + generator_.lane() < count, shade) : shade();
  }

  // Of the call's data.
  Int field(size_t offset) { return generator_.read(generator_.call_data(), offset); }
  Int pointer_field(size_t offset) { return generator_.read_pointer(generator_.call_data(), offset); }
  // A word for each lane, from element `first` of a padded list that the call points to.
  Int load_list(size_t field_offset, Int first);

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

  const Outputs& outputs() const { return outputs_; }
  const OutputWords& output(ir::Slot slot) const { return outputs_[slot]; }
  const OutputWords& output(size_t location) const { return outputs_[static_cast<ir::Slot>(location)]; }

  // Of the system values that mean the same in all stages. Throws Error for any other.
  Int common_system_value(ir::SystemValue which);

 private:
  void take_output(ir::Instr& store);

  ir::Impl& impl_;
  ir::Instr* next_;
  uint32_t subgroup_size_;
  bool padding_would_show_;
  ir::Builder builder_;
  Generator generator_;
  Outputs outputs_;
};

}  // namespace scoria::fixed_function
