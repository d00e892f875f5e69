// The record of what a shader uses follows its code.
#include "ir/passes/lower/passes.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

TEST_CASE("gather_info tells barriers from subgroup operations, and forgets what is gone") {
  check_pass(gather_info, "scope {\nbarrier\n}", "shader uses_barrier\nscope {\nbarrier\n}");
  check_pass(gather_info, "shader uses_barrier\n%first:1 = elect", "shader uses_subgroup_operations\n%first:1 = elect");
  check_unchanged(gather_info, "memory_barrier");
}

}  // namespace
}  // namespace scoria::ir
