// Records what a shader uses, for the back end.
#include <tuple>

#include "ir/passes/lower/passes.h"
#include "ir/walk.h"

namespace scoria::ir {
namespace {

bool is_subgroup_operation(const Instr& instr) {
  const Op op = instr.op;
  return instr.has(trait::convergent) && op != Op::barrier && op != Op::end_workgroup && op != Op::derivative &&
         op != Op::image_read && op != Op::call_host;
}

bool writes_lasting_memory(const Instr& instr) {
  if (instr.op == Op::image_write || instr.op == Op::image_atomic || instr.op == Op::store_groups) return true;
  if (!instr.has(trait::writes) || info(instr.op).immediates[0] != Imm::space) return false;
  return instr.space() == Space::buffer || instr.space() == Space::global;
}

}  // namespace

bool gather_info(Shader& shader, Impl& impl) {
  const auto gathered = [](ShaderInfo& of) {
    return std::tie(of.uses_barrier, of.uses_subgroup_operations, of.uses_demote, of.writes_memory, of.inputs_read,
                    of.outputs_written);
  };
  ShaderInfo found;
  for_each_instr(impl.body, [&](const Instr& instr) {
    const Op op = instr.op;
    found.uses_barrier |= op == Op::barrier || op == Op::end_workgroup;
    found.uses_subgroup_operations |= is_subgroup_operation(instr);
    found.uses_demote |= op == Op::demote || op == Op::terminate;
    found.writes_memory |= writes_lasting_memory(instr);
    if (op == Op::load_input || op == Op::load_interpolated || op == Op::load_vertex_input) {
      found.inputs_read |= slot_bit(instr.slot());
    }
    if (op == Op::store_output || op == Op::store_vertex_output) found.outputs_written |= slot_bit(instr.slot());
  });
  const bool changed = gathered(shader.info) != gathered(found);
  gathered(shader.info) = gathered(found);
  return changed;
}

}  // namespace scoria::ir
