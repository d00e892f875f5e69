#include "fixed_function/stages/primitives/primitive_lanes.h"

#include <algorithm>

#include "fixed_function/stages/vertex_layout.h"

namespace scoria::fixed_function {

using ir::Op;

Lockstep::Lockstep(const ir::Shader& shader) : uniformity_(shader, get_entrypoint(shader), {step_lanes, 1}) {}

bool Lockstep::is_reached_together(const ir::Instr& instr) const {
  for (const ir::Construct* outer = instr.block->parent; outer; outer = outer->block->parent) {
    if (uniformity_.is_divergent(*outer)) return false;
  }
  return true;
}

PrimitiveLanes::PrimitiveLanes(ShaderBody& body, ir::SlotMask passed)
    : body_(body), g_(body.generator()), passed_(passed) {
  for_each_instr(body.code(), [&](const ir::Instr& instr) {
    if (instr.op != Op::load_vertex_input) return;
    uint8_t& words = words_read_[instr.get(ir::Imm::slot)];
    words = std::max<uint32_t>(words, instr.get(ir::Imm::component) + 1);
  });
}

uint32_t PrimitiveLanes::input_rows() const { return std::popcount(passed_); }

Int PrimitiveLanes::element(size_t list_field, Int length, Int index) {
  return g_.load({body_.pointer_field(list_field), length * 4}, index * 4, 32, 1, ir::Access::read_only)[0];
}

ir::Value PrimitiveLanes::input(const ir::Instr& instr) {
  if (instr.op == Op::system_value) {
    switch (instr.system_value()) {
      case ir::SystemValue::primitive_id: return element(offsetof(PrimitiveList, ids), count_, primitive_).value;
      case ir::SystemValue::view_index: return body_.field(offsetof(PrimitiveList, view_index)).value;
      case ir::SystemValue::patch_vertices: return corners_.value;
      default: return body_.common_system_value(instr.system_value()).value;
    }
  }
  if (instr.op != Op::load_vertex_input) return nullptr;
  const Int corner = min(g_.term<Int>(instr.operand(0)), corners_ - 1);
  const Int vertex = element(offsetof(PrimitiveList, corners), count_ * corners_, primitive_ * corners_ + corner);
  const Int offset = vertex * (input_rows() * sizeof(Row)) + row_of(instr.slot(), passed_) * sizeof(Row);
  // A gather reads only what active lanes name, so it needs no true size. The builder makes one load of a row's.
  const Range vertices = {body_.pointer_field(offsetof(PrimitiveList, vertices)), g_.integer(INT32_MAX)};
  const std::array row = g_.load(vertices, offset, 32, words_read_[instr.get(ir::Imm::slot)], ir::Access::read_only);
  return row[instr.get(ir::Imm::component)].value;
}

}  // namespace scoria::fixed_function
