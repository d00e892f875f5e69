#include "tests/ir/passes/optimize/optimize_check.h"

namespace scoria::ir {
namespace {

TEST_CASE("unused values go, and effects stay") {
  const std::string effects = R"(
    %out = buffer_ptr 0
    %a:32 = load buffer volatile %out
    %b = atomic buffer add %out, 1
    barrier
  )";
  check_pass(remove_dead_code, effects + "%c:32 = load buffer %out; %d = iadd %a, %c; %e = read_first %d", effects);
  check_unchanged(remove_dead_code, effects);
}

TEST_CASE("phis that only feed each other go") {
  check_pass(remove_dead_code, R"(
    %out = buffer_ptr 0
    %unused, %used = loop ^l (%a = 0, %b = 1) {
      %p = elect
      %c = if %p { %d = iadd %a, 1; exit %d } else { exit %a }
      if %p { exit ^l %c, %b }
      repeat ^l %c, 2
    }
    store buffer %out, %used
  )",
             R"(
    %out = buffer_ptr 0
    %used = loop ^l (%b = 1) { %p = elect; if %p { exit ^l %b }; repeat ^l 2 }
    store buffer %out, %used
  )");
}

TEST_CASE("a construct stays if it has an effect, or decides whether one runs") {
  check_pass(remove_dead_code, "%p = elect; scope ^s { if %p { exit ^s }; %a = ballot %p }; barrier", "barrier");
  check_unchanged(remove_dead_code, "%p = elect; scope ^s { if %p { exit ^s }; barrier }");
  check_unchanged(remove_dead_code, "%p = elect; if %p { return }; barrier");
}

TEST_CASE("a loop goes only if it is known to end") {
  const auto loop = [](const std::string& test, const std::string& step) {
    return "%n = system_value subgroup_id; loop ^l (%i = 0) { %stay = " + test +
           "; if %stay {} else { exit ^l }; %next = iadd %i, " + step + "; repeat ^l %next }";
  };
  check_pass(remove_dead_code, loop("ult %i, %n", "1"), "");
  check_pass(remove_dead_code, loop("ilt %n, %i", "-1"), "");
  check_unchanged(remove_dead_code, loop("uge %n, %i", "1"));
  check_unchanged(remove_dead_code, loop("ine %i, %n", "2"));
  check_unchanged(remove_dead_code, "loop ^l { repeat ^l }");
}

TEST_CASE("stores to a private variable go if nothing reads it") {
  const std::string variable = "variable @v private size=16\n";
  const std::string stores = variable + R"(
    %v = variable_ptr @v
    %i = system_value subgroup_id
    %element = ptr_element private %v, %i stride=4 length=4
    store private %element, 1
    %a:32 = load private %v
    store private %v, %a
  )";
  check_pass(remove_dead_code, stores, variable);
  check_unchanged(remove_dead_code, stores + "%out = buffer_ptr 0; store buffer %out, %a");
}

}  // namespace
}  // namespace scoria::ir
