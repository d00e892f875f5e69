// A read-only load may be run early, since a valid descriptor makes any offset safe. Vulkan lets a partially bound
// descriptor be invalid unless it is "dynamically used", so loads through one become plain ones, which stay put.
#include <algorithm>

#include "ir/passes/lower/passes.h"
#include "ir/walk.h"

namespace scoria::ir {
namespace {

bool may_be_partially_bound(const Instr* pointer, std::span<const BindingLayout> bindings) {
  while (pointer->op == Op::ptr_offset || pointer->op == Op::ptr_element) pointer = pointer->operand(0);
  if (pointer->op != Op::buffer_ptr) return true;
  const BindingLayout* layout = find_binding(bindings, pointer->get(Imm::set), pointer->get(Imm::binding));
  return layout && layout->partially_bound;
}

}  // namespace

bool pin_partially_bound_loads(Shader& /*shader*/, Impl& impl, std::span<const BindingLayout> bindings) {
  if (std::ranges::none_of(bindings, &BindingLayout::partially_bound)) return false;
  bool changed = false;
  for_each_instr(impl.body, [&](Instr& instr) {
    if (instr.op != Op::load || instr.space() != Space::buffer || instr.access() != Access::read_only) return;
    if (!may_be_partially_bound(instr.operand(0), bindings)) return;
    instr.set(Imm::access, static_cast<uint32_t>(Access::plain));
    changed = true;
  });
  return changed;
}

}  // namespace scoria::ir
