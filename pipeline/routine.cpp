#include "pipeline/routine.h"

#include <fmt/core.h>

#include "fixed_function/generator.h"
#include "ir/passes/lower/passes.h"
#include "pipeline/diagnostics.h"
#include "pipeline/registry.h"
#include "support/float_state.h"

namespace scoria::pipeline {

std::unique_ptr<codegen::Executable> compile_routine(const fixed_function::RoutineSource& source) {
  const DefaultFloatState float_state;
  const codegen::Backend& host = find_backend("cpu");
  ir::PassRunner nobody;
  Diagnostics diagnostics(nobody);

  ir::Shader shader;
  shader.info = {.stage = ir::Stage::routine, .subgroup_size = source.lanes};
  ir::Impl& impl = shader.functions.emplace_back(ir::Function{.name = "routine"}).impl;
  ir::Builder builder(shader, ir::Cursor::at_end(impl.body));
  builder.return_();
  diagnostics.run("generate_routine", shader, [&] {
    builder.move_to(ir::Cursor::at_start(impl.body));
    fixed_function::Generator generator(builder, host.info().lowering.alu);
    source.generate(generator);
    return true;
  });
  diagnostics.run("gather_info", shader, [&] { return gather_info(shader, impl); });
  const codegen::Binary binary = host.compile(shader, diagnostics);
  diagnostics.report(shader, host, binary);
  return host.load(binary, {.name = fmt::format("routine: {}", source.name)});
}

}  // namespace scoria::pipeline
