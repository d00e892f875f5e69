// The front end's examples still give their results after all the passes.
#include <doctest/doctest.h>

#include "pipeline/diagnostics.h"
#include "pipeline/lower.h"
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::pipeline {
namespace {

TEST_CASE("lowering keeps the results of the example shaders") {
  for (const spirv::Example& example : spirv::all_examples()) {
    INFO(example.behaviour);
    const std::unique_ptr<ir::Shader> shader = spirv::spirv_to_ir(example.spirv, example.options);
    ir::PassRunner nobody;
    Diagnostics diagnostics(nobody);
    lower_shader(*shader, {.bindings = spirv::example_bindings()}, {}, diagnostics);
    CHECK_EQ(spirv::in_hex(spirv::run(*shader, example.input)),
             spirv::in_hex({example.output.begin(), example.output.end()}));
  }
}

}  // namespace
}  // namespace scoria::pipeline
