#include "cli/opt/passes.h"

#include <algorithm>
#include <vector>

#include "cli/derived_layout.h"
#include "cli/opt/slot_passes.h"
#include "ir/passes/gpu/passes.h"
#include "ir/passes/io/passes.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/optimize/passes.h"
#include "ir/walk.h"

namespace scoria::cli {
namespace {

using codegen::TargetInfo;
using ir::Shader;
using enum IrForm;

// The text form declares no bindings, so each has as many descriptors as its indices need.
std::vector<ir::BindingLayout> used_bindings(const Shader& shader, const TargetInfo& target) {
  DescriptorCounts counts;
  ir::for_each_instr(ir::get_entrypoint(shader).body, [&](const ir::Instr& instr) {
    if (instr.op != ir::Op::buffer_ptr) return;
    const ir::Value index = instr.operand(0);
    uint32_t& count = counts[{instr.get(ir::Imm::set), instr.get(ir::Imm::binding)}].count;
    count = std::max<uint32_t>(count, index->is_constant() ? index->literal() + 1 : open_descriptor_count);
  });
  return derive_layout(counts, target);
}

std::vector<ir::BindingLayout> partially_bound(std::vector<ir::BindingLayout> bindings) {
  for (ir::BindingLayout& binding : bindings) binding.partially_bound = true;
  return bindings;
}

bool optimize(Shader& shader, const PassContext& /*context*/) {
  ir::PassRunner runner;
  return ir::optimize(shader, ir::get_entrypoint(shader), runner);
}

bool simplify_inexact(Shader& shader, const PassContext& /*context*/) {
  return ir::simplify(shader, ir::get_entrypoint(shader), {.inexact_rules = true});
}

// The further arguments of a pass on the entry point may mention `shader` and `target`.
// clang-format off
#define SHADER_PASS(pass, needs, description) \
  {#pass, description, needs, [](Shader& shader, const PassContext&) { return ir::pass(shader); }}
#define ENTRY_PASS(pass, description, ...)                                        \
  {#pass, description, inlined, [](Shader& shader, const PassContext& context) { \
    [[maybe_unused]] const TargetInfo& target = context.target;                   \
    return ir::pass(shader, ir::get_entrypoint(shader) __VA_OPT__(, ) __VA_ARGS__); }}
// clang-format on

constexpr NamedPass passes[] = {
    SHADER_PASS(lower_returns, any, "Leave each function one return, at its end"),
    SHADER_PASS(inline_functions, returns_lowered, "Inline every call, and drop all but the entry point"),
    SHADER_PASS(remove_dead_variables, any, "Remove the variables that nothing points to"),
    ENTRY_PASS(lower_terminate, "Turn each terminate into a demote and a jump to the end"),
    ENTRY_PASS(mark_floats_exact, "Forbid contraction and inexact rewrites"),
    ENTRY_PASS(propagate_invariant, "Mark exact the arithmetic that invariant outputs depend on"),
    ENTRY_PASS(lower_io_to_temporaries, "Work on private copies of the outputs", {.outputs = true, .inputs = false}),
    ENTRY_PASS(pin_partially_bound_loads, "Keep buffer loads under their guards, as for partially bound descriptors",
               partially_bound(used_bindings(shader, target))),
    ENTRY_PASS(lower_system_values, "Turn built-in variables into the device's system values",
               target.lowering.system_values),
    ENTRY_PASS(lower_io_to_slots, "Turn input and output variables into loads and stores of slots"),
    {"optimize", "The passes from here to contract_fma, in the driver's order", inlined, optimize},
    ENTRY_PASS(variables_to_ssa, "Turn private variables into values"),
    ENTRY_PASS(fold_constant_tables, "Fill constant private arrays once, and fold loads from them"),
    ENTRY_PASS(expand_indices, "Turn dynamic indices into short private arrays into selects"),
    ENTRY_PASS(simplify, "Fold, apply the exact rules, number values and tidy control flow"),
    {"simplify_inexact", "Simplify, also by the rules that may change a float's bits", inlined, simplify_inexact},
    ENTRY_PASS(remove_dead_code, "Remove what no effect depends on"),
    ENTRY_PASS(flatten_branches, "Turn small ifs into selects"),
    ENTRY_PASS(flatten_branches_without_loads, "The same, but leave loads from buffers under their conditions"),
    ENTRY_PASS(unroll_loops, "Replace a short loop with copies of its body"),
    ENTRY_PASS(forward_memory, "Reuse a value that was just loaded or stored"),
    ENTRY_PASS(share_reciprocals, "Turn several divisions by one value into multiplications"),
    ENTRY_PASS(contract_fma, "Fuse multiplications into additions"),
    ENTRY_PASS(hoist_invariants, "Move instructions out of loops in which they do not change"),
    ENTRY_PASS(lower_pointers, "Turn pointers into bases and offsets", used_bindings(shader, target)),
    ENTRY_PASS(lower_alu, "Expand the operations that the device lacks", target.lowering.alu),
    ENTRY_PASS(merge_accesses, "Join adjacent accesses into wider ones"),
    ENTRY_PASS(gather_info, "Record what the code uses"),
    ENTRY_PASS(keep_discarded_lanes, "Let discarded lanes run on as helpers, where that is harmless"),
    ENTRY_PASS(loop_over_descriptors, "Loop over the values of each descriptor that varies between lanes"),
    ENTRY_PASS(lower_int64, "Turn 64-bit integers into pairs of words", target.lowering.alu),
};

#undef SHADER_PASS
#undef ENTRY_PASS

}  // namespace

std::span<const NamedPass> named_passes() {
  static const std::vector<NamedPass> all = [] {
    std::vector<NamedPass> list(std::begin(passes), std::end(passes));
    const std::span more = named_slot_passes();
    list.insert(std::ranges::find(list, "hoist_invariants", &NamedPass::name) + 1, more.begin(), more.end());
    return list;
  }();
  return all;
}

std::string_view passes_that_give(IrForm form) {
  return std::array{"", "lower_returns", "lower_returns,inline_functions"}[static_cast<size_t>(form)];
}

IrForm form_of(const Shader& shader) {
  IrForm form = inlined;
  for (const ir::Function& function : shader.functions) {
    if (function.removed) continue;
    const bool is_entry = &function == &shader.functions[shader.entry_point];
    if (!is_entry || !function.impl.parameters.empty()) form = std::min(form, returns_lowered);
    ir::for_each_instr(function.impl.body, [&](const ir::Instr& instr) {
      if (instr.op == ir::Op::call) form = std::min(form, returns_lowered);
      if (instr.op == ir::Op::return_ && instr.block->parent) form = any;
    });
  }
  return form;
}

}  // namespace scoria::cli
