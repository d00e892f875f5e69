#include "ir/analysis/pointer_origins.h"

#include "ir/walk.h"

namespace scoria::ir {

PointerOrigins::PointerOrigins(const Shader& shader, const Impl& impl) : origins_(shader.id_count()) {
  for_each_instr(impl.body, [&](const Instr& instr) {
    PointerOrigin& origin = origins_[instr.id];
    if (instr.op == Op::variable_ptr) origin = {instr.get(Imm::variable), 0};
    if (instr.op != Op::ptr_cast && instr.op != Op::ptr_offset && instr.op != Op::ptr_element) return;
    origin = origins_[instr.operand(0)->id];
    if (instr.op == Op::ptr_element) origin.offset.reset();
    if (instr.op == Op::ptr_offset && origin.offset) *origin.offset += instr.get(Imm::offset);
  });
}

}  // namespace scoria::ir
