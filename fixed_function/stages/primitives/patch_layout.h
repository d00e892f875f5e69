// The rows of a patch between the control and evaluation functions: the levels, the patch's own slots, and then each
// vertex's.
#pragma once

#include "fixed_function/stages/primitive_abi.h"
#include "fixed_function/stages/vertex_layout.h"

namespace scoria::fixed_function {

class PatchLayout {
 public:
  explicit PatchLayout(const Patch& patch)
      : own_(patch.slots.patch & ~(slot_bit(ir::Slot::tessellation_outer) | slot_bit(ir::Slot::tessellation_inner))),
        of_vertex_(patch.slots.vertex),
        vertices_(patch.vertices) {}

  uint32_t vertices() const { return vertices_; }
  uint32_t rows() const { return first_vertex_row() + vertices_ * std::popcount(of_vertex_); }
  uint32_t bytes() const { return rows() * sizeof(Row); }

  // In bytes, of the word that a load or a store names. `vertex` is null for one of the patch's own.
  Int offset(Generator& g, const ir::Instr& access, ir::Value vertex) const {
    const uint32_t word = 4 * access.get(ir::Imm::component);
    if (!vertex) return g.integer(own_row(access.slot()) * sizeof(Row) + word);
    const Int start = min(g.term<Int>(vertex), vertices_ - 1) * (std::popcount(of_vertex_) * sizeof(Row));
    return start + ((first_vertex_row() + row_of(access.slot(), of_vertex_)) * sizeof(Row) + word);
  }

 private:
  static constexpr uint32_t level_rows = 2;

  uint32_t first_vertex_row() const { return level_rows + std::popcount(own_); }
  uint32_t own_row(ir::Slot slot) const {
    if (slot == ir::Slot::tessellation_outer) return ControlCall::outer_levels_row;
    return slot == ir::Slot::tessellation_inner ? ControlCall::inner_levels_row : level_rows + row_of(slot, own_);
  }

  ir::SlotMask own_;
  ir::SlotMask of_vertex_;
  uint32_t vertices_;
};

}  // namespace scoria::fixed_function
