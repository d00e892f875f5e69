// Copies instructions, for inlining and unrolling.
#pragma once

#include <vector>

#include "ir/edit.h"

namespace scoria::ir {

// A copy reads the copies of its operands, and jumps to the copy of its target. What has no copy stands for itself.
// Arithmetic on constants is folded, and a guard that lets control pass is left out, since an unrolled loop is full
// of both.
class Cloner {
 public:
  explicit Cloner(Shader& shader) : shader_(shader) {}

  void substitute(const Instr& original, Value copy);
  Value copy_of(Value original) const;
  // Copies the instructions from `first` up to, but without, `end`, which is null at the block's end.
  void clone(const Instr* first, const Instr* end, Cursor cursor);

 private:
  bool fold_away(const Instr& instr);
  Instr& clone_alone(const Instr& instr);
  void clone_contents(const Construct& construct, Construct& copy);

  Shader& shader_;
  std::vector<Value> copies_;    // By id.
  std::vector<Value> operands_;  // For the copy in hand.
};

}  // namespace scoria::ir
