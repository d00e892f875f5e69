// The optimiser. Each pass returns whether it changed the shader, and takes linear or n log n time.
#pragma once

#include "ir/ir.h"
#include "ir/passes/pass_runner.h"

namespace scoria::ir {

// Leaves each function one `return_`, at the end of its body. The others exit a scope round the body.
bool lower_returns(Shader& shader);
// Inlines every call into the entry point, and removes the other functions. Needs lower_returns. Refuses recursion,
// and a result that would pass ir/limits.h.
bool inline_functions(Shader& shader);
// Turns each `terminate` into a `demote` and an exit from a scope round the body. Runs straight after inlining.
bool lower_terminate(Shader& shader, Impl& impl);
// Removes the variables that nothing points to. Outputs stay, since they are part of the interface.
bool remove_dead_variables(Shader& shader);

// Turns the bytes of private variables into SSA values, but for those that a dynamic index or an escaped pointer may
// reach. Bytes that were never written read as 0.
bool variables_to_ssa(Shader& shader, Impl& impl);
// Finds the private arrays whose elements are only ever given one constant each. Fills each once, at the start, and
// folds the loads at constant offsets.
bool fold_constant_tables(Shader& shader, Impl& impl);
// Turns dynamic indices into short private arrays into selects, so that variables_to_ssa can promote the arrays.
bool expand_indices(Shader& shader, Impl& impl);

struct SimplifyOptions {
  // Also applies the rules that may change a float's bits. They must wait for propagate_invariant.
  bool inexact_rules = false;
};

// Folds, applies the algebraic rules, numbers values and tidies control flow, in one sweep. It leaves dead code.
bool simplify(Shader& shader, Impl& impl, SimplifyOptions options = {});
// Removes what no effect depends on. A loop goes only if it is known to end.
bool remove_dead_code(Shader& shader, Impl& impl);

// Turns small ifs into selects, and merges the conditions of nested ones.
bool flatten_branches(Shader& shader, Impl& impl);
// The same, but no load from a buffer leaves its condition.
bool flatten_branches_without_loads(Shader& shader, Impl& impl);
// Replaces a loop of a few iterations with copies of its body.
bool unroll_loops(Shader& shader, Impl& impl);
// Moves instructions out of the loops in which they do not change.
bool hoist_invariants(Shader& shader, Impl& impl);
// Reuses a value that was just loaded or stored, in place of loading it again.
bool forward_memory(Shader& shader, Impl& impl);
// Turns several divisions by one value into multiplications by its reciprocal. Runs after propagate_invariant.
bool share_reciprocals(Shader& shader, Impl& impl);
// Fuses multiplications into the additions that use them, unless either is exact. Runs after propagate_invariant.
bool contract_fma(Shader& shader, Impl& impl);

struct OptimizeOptions {
  bool unroll = true;
  bool speculate_buffer_loads = true;  // Must wait for pin_partially_bound_loads.
};

// The passes from variables_to_ssa to contract_fma, in their fixed order. Runs after propagate_invariant.
bool optimize(Shader& shader, Impl& impl, PassRunner& runner, OptimizeOptions settings = {});

}  // namespace scoria::ir
