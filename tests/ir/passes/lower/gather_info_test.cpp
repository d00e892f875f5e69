// The record of what a shader uses follows its code.
#include <string>

#include "ir/passes/lower/passes.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

TEST_CASE("gather_info tells barriers from subgroup operations, and forgets what is gone") {
  check_pass(gather_info, "scope {\nbarrier\n}", "shader uses_barrier\nscope {\nbarrier\n}");
  check_pass(gather_info, "shader uses_barrier\n%first:1 = elect", "shader uses_subgroup_operations\n%first:1 = elect");
  check_unchanged(gather_info, "memory_barrier");
}

TEST_CASE("gather_info records discards, lasting writes, inputs and outputs") {
  check_pass(gather_info, "demote", "shader uses_demote\ndemote");
  check_pass(gather_info, "store global 0, 1", "shader writes_memory\nstore global 0, 1");
  const std::string atomic = "%old = atomic_at buffer add 0, 0, 1";
  check_pass(gather_info, atomic, "shader writes_memory\n" + atomic);
  check_unchanged(gather_info, "store_at shared 0, 0, 1; store_at private 0, 0, 1; %x = load global 0");
  const std::string io =
      "%x = load_input slot=3; %y = load_interpolated linear 0.5, 0.5 slot=4; store_output %x slot=depth";
  check_pass(gather_info, "shader inputs_read=1\n" + io, "shader inputs_read=3,4 outputs_written=depth\n" + io);
}

}  // namespace
}  // namespace scoria::ir
