// fold_constant_tables and expand_indices.
#include "tests/ir/passes/optimize/optimize_check.h"

namespace scoria::ir {
namespace {

constexpr std::string_view declaration = "variable @v private size=64\n";

std::string with_array(std::string_view text) {
  return std::string(declaration) + with_inputs("%v = variable_ptr @v\n").append(text);
}

bool expand_and_promote(Shader& shader, Impl& impl) {
  return expand_indices(shader, impl) && variables_to_ssa(shader, impl);
}

const std::string look_up = "%e = ptr_element private %v, %x stride=4 length=2; %a:32 = load private %e\n";

TEST_CASE("a constant table that a loop fills is filled once, at the start") {
  const std::string fill = R"(
    %t = variable_ptr @v; store private %t, 7
    %u = ptr_offset private %t offset=4; store private %u, 9
  )";
  const std::string rest = look_up + "store buffer %out, %a; repeat ^l }";
  check_pass(fold_constant_tables, with_array("loop ^l { store private %v, 7, 9\n" + rest),
             std::string(declaration) + fill + with_inputs("%v = variable_ptr @v; loop ^l {" + rest));
  check_unchanged(fold_constant_tables, with_array("if %p { store private %v, 7, 9\n" + look_up + "}"));
}

TEST_CASE("a load from a constant table at a constant offset folds") {
  const std::string loads = "store private %v, 7, 9\n" + look_up + "%b:32 = load private %v\n";
  check_pass(fold_constant_tables, with_array(loads + "store buffer %out, %a, %b"),
             with_array(loads + "store buffer %out, %a, 7"));
}

TEST_CASE("an array that may hold anything else is no constant table") {
  const char* writes[] = {"store private %v, 8", "store private %v, %x", "store private %v, 7:8", "store private %e, 7",
                          "store buffer %out, %v"};
  const std::string start = "loop ^l { store private %v, 7, 9\n" + look_up;
  for (const char* write : writes) {
    check_unchanged(fold_constant_tables, with_array(start + write + "\nrepeat ^l }"));
  }
}

TEST_CASE("a dynamic load from a short array becomes selects, and the index clamps") {
  check_pass(expand_and_promote, with_array(R"(
    store private %v, 1, 2, 3, 4
    %third = ptr_offset private %v offset=16
    store private %third, %y, %z
    %e = ptr_element private %v, %x stride=8 length=3
    %pair:32x2 = load private %e
    %a = extract %pair component=1
    store buffer %out, %a
  )"),
             with_inputs(R"(
    %is_0 = ieq %x, 0; %a = select %is_0, 2, %z
    %is_1 = ieq %x, 1; %b = select %is_1, 4, %a
    store buffer %out, %b
  )"));
}

TEST_CASE("a dynamic store to a short array becomes a select for each element") {
  check_pass(expand_and_promote, with_array(R"(
    store private %v, %y, %z
    %e = ptr_element private %v, %x stride=4 length=2
    store private %e, 5
    %pair:32x2 = load private %v
    %a = extract %pair component=0
    %b = extract %pair component=1
    store buffer %out, %a, %b
  )"),
             with_inputs(R"(
    %is_0 = ieq %x, 0; %a = select %is_0, 5, %y
    %is_1 = uge %x, 1; %b = select %is_1, 5, %z
    store buffer %out, %a, %b
  )"));
}

TEST_CASE("indices stay if their array would stay in memory anyway") {
  const char* others[] = {
      "%f = ptr_element private %v, %y stride=4 length=16; store private %f, 1",
      "%f = ptr_element private %e, %y stride=8 length=2; store private %f, 1",
      "loop ^l (%i = 0) { %f = ptr_element private %v, %i stride=4 length=8; store private %f, 1; repeat ^l 1 }",
      "store buffer %out, %v",
  };
  for (const char* other : others) check_unchanged(expand_indices, with_array(look_up + other));
}

}  // namespace
}  // namespace scoria::ir
