// The optimiser's order. A clean-up runs only after a pass that changed something, and the passes for private memory
// return at once when no private variable is left.
#include "ir/passes/optimize/passes.h"

namespace scoria::ir {

bool optimize(Shader& shader, Impl& impl, PassRunner& runner, OptimizeOptions settings) {
  bool changed = false;
  bool is_tidy = false;
  const auto run = [&](std::string_view name, auto pass, auto... options) {
    const bool progress = runner.run(name, shader, [&] { return pass(shader, impl, options...); });
    changed |= progress;
    is_tidy &= !progress;
    return progress;
  };
  const auto tidy = [&] {
    if (is_tidy) return;
    run("simplify", simplify, SimplifyOptions{.inexact_rules = true});
    run("remove_dead_code", remove_dead_code);
    is_tidy = true;
  };

  run("variables_to_ssa", variables_to_ssa);
  tidy();
  // Folding makes indices constant, and so does unrolling, along with the trip counts of inner loops.
  constexpr int last_round = 4;
  for (int round = 0;; ++round) {
    run("variables_to_ssa", variables_to_ssa);
    run("fold_constant_tables", fold_constant_tables);
    tidy();
    run("flatten_branches", settings.speculate_buffer_loads ? flatten_branches : flatten_branches_without_loads);
    if (round == last_round) break;
    if (settings.unroll && run("unroll_loops", unroll_loops)) continue;
    if (!run("expand_indices", expand_indices)) break;
  }
  run("variables_to_ssa", variables_to_ssa);
  run("forward_memory", forward_memory);
  tidy();
  run("share_reciprocals", share_reciprocals);
  run("contract_fma", contract_fma);
  return changed;
}

}  // namespace scoria::ir
