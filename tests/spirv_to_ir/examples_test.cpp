// The examples give their results when their IR is interpreted just as the front end leaves it.
#include <doctest/doctest.h>

#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

void check_examples(const std::vector<Example>& examples) {
  for (const Example& example : examples) {
    INFO(example.behaviour);
    CHECK_EQ(in_hex(run(example.spirv, example.input, example.options)),
             in_hex({example.output.begin(), example.output.end()}));
  }
}

TEST_CASE("arithmetic gives exact results") { check_examples(arithmetic_examples()); }
TEST_CASE("structured control flow keeps its meaning") { check_examples(control_flow_examples()); }
TEST_CASE("declarations are specialised and selected") { check_examples(declaration_examples()); }
TEST_CASE("memory is laid out as declared") { check_examples(memory_examples()); }
TEST_CASE("invocations share memory and values") { check_examples(parallel_examples()); }

}  // namespace
}  // namespace scoria::spirv
