#include "pipeline/lower.h"

#include "ir/passes/io/passes.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/optimize/passes.h"
#include "pipeline/options.h"

namespace scoria::pipeline {

void lower_shader(ir::Shader& shader, const Key& key, const ir::LoweringOptions& target, ir::PassRunner& runner) {
// Runs a pass under its own name, on the shader and any further arguments.
#define RUN(pass, ...) runner.run(#pass, shader, [&] { return ir::pass(shader __VA_OPT__(, ) __VA_ARGS__); })
  const Options options = parse_options(key.options);

  RUN(lower_returns);
  RUN(inline_functions);
  RUN(remove_dead_variables);
  ir::Impl& impl = ir::get_entrypoint(shader);

  if (options.no_contraction) RUN(mark_floats_exact, impl);
  RUN(propagate_invariant, impl);
  RUN(lower_io_to_temporaries, impl, {.outputs = true, .inputs = false});
  RUN(pin_partially_bound_loads, impl, key.bindings);
  RUN(lower_system_values, impl, target.system_values);
  ir::optimize(shader, impl, runner, {.unroll = !options.no_unroll});
  RUN(remove_dead_variables);

  RUN(lower_pointers, impl, key.bindings);
  RUN(lower_alu, impl, target.alu);
  RUN(simplify, impl);
  RUN(merge_accesses, impl);
  RUN(remove_dead_code, impl);
  RUN(gather_info, impl);
#undef RUN
}

}  // namespace scoria::pipeline
