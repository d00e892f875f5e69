// Phis and loop-carried masks become registers that each incoming jump writes.
#pragma once

#include <span>
#include <vector>

#include "backend_cpu/select/selection.h"

namespace scoria::cpu {

// Gives the phi registers of its own: scalars if it is uniform or affine, unless it looks like a float.
void declare_phi(Selection& s, const ir::Instr& phi);
Lanes declare_mask(Selection& s);

// Writes that all read their sources before any takes effect, as a back edge needs.
class ParallelCopy {
 public:
  explicit ParallelCopy(Selection& s) : s_(s) {}

  // Gives each phi the matching operand of `jump`: in the lanes of `only`, or in all if that is empty.
  void add(std::span<const ir::Value> phis, const ir::Instr& jump, Lanes only = {});
  void add_mask(Lanes variable, Lanes mask);
  void add_zeros(std::span<const ir::Value> phis, Lanes mask_variable);
  void emit();

 private:
  struct Copy {
    Reg to;
    Reg from;
    RegClass reg_class;
  };

  void add(const Slice& to, const Slice& from);

  Selection& s_;
  std::vector<Copy> copies_;
};

}  // namespace scoria::cpu
