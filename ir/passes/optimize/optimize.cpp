// The optimiser's order. A clean-up runs only after a pass that changed something.
#include "ir/passes/optimize/passes.h"

namespace scoria::ir {

bool optimize(Shader& shader, Impl& impl, PassRunner& runner, OptimizeOptions settings) {
  bool changed = false;
  const auto run = [&](std::string_view name, auto pass, auto... options) {
    const bool progress = runner.run(name, shader, [&] { return pass(shader, impl, options...); });
    changed |= progress;
    return progress;
  };
  const auto clean_up = [&] {
    run("simplify", simplify, SimplifyOptions{.inexact_rules = true});
    run("remove_dead_code", remove_dead_code);
  };

  run("variables_to_ssa", variables_to_ssa);
  clean_up();
  bool is_untidy = run("flatten_branches", flatten_branches);

  // Folding makes indices constant, and unrolling an outer loop makes the trip counts of inner ones constant.
  constexpr int max_rounds = 3;
  for (int round = 0; round < max_rounds; ++round) {
    const bool unrolled = settings.unroll && run("unroll_loops", unroll_loops);
    if (unrolled) clean_up();
    const bool promoted = run("variables_to_ssa", variables_to_ssa);
    if (promoted) clean_up();
    if (!unrolled && !promoted) break;
    is_untidy = run("flatten_branches", flatten_branches);
  }

  is_untidy |= run("forward_memory", forward_memory);
  if (is_untidy) clean_up();
  run("contract_fma", contract_fma);
  return changed;
}

}  // namespace scoria::ir
