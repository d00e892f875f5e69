// A checked build catches a pass that breaks the IR or misreports its progress.
#include "pipeline/diagnostics.h"

#include "ir/edit.h"
#include "support/error.h"
#include "tests/ir/pass_check.h"

namespace scoria::pipeline {
namespace {

TEST_CASE("a faulty pass is named" * doctest::skip(!checked_build)) {
  const auto shader = ir::parse_valid("barrier; %first:1 = elect; %all:1 = vote_all %first");
  ir::PassRunner nobody;
  Diagnostics diagnostics(nobody);
  const auto run = [&](bool removes_first, bool claim) {
    diagnostics.run("faulty", *shader, [&] {
      if (removes_first) ir::remove(*ir::get_entrypoint(*shader).body.first);
      return claim;
    });
  };
  CHECK_NOTHROW(run(false, false));
  CHECK_THROWS_WITH(run(false, true), "faulty claims that it changed the IR, which is untrue");
  CHECK_THROWS_WITH(run(true, false), "faulty claims that it changed nothing, which is untrue");
  CHECK_THROWS_WITH(run(true, true), doctest::Contains("faulty left invalid IR"));
}

}  // namespace
}  // namespace scoria::pipeline
