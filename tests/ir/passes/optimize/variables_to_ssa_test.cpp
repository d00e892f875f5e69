#include "tests/ir/passes/optimize/optimize_check.h"

namespace scoria::ir {
namespace {

std::string with_variable(std::string_view text) {
  return "variable @v private size=32\n" + with_inputs("%v = variable_ptr @v\n").append(text);
}

void check_promoted(std::string_view before, std::string_view after) {
  check_pass(variables_to_ssa, with_variable(before), with_inputs(after));
}

TEST_CASE("a load takes the latest store, or else 0") {
  check_promoted(R"(
    %a:32 = load private %v
    store private %v, %x
    store private %v, %y
    %b:32 = load private %v
    store buffer %out, %a, %b
  )",
                 "store buffer %out, 0, %y");
}

TEST_CASE("a variable is split by offset, whatever the shape of its accesses") {
  check_promoted(R"(
    store private %v, %x, %y, %z
    %second = ptr_element private %v, 1 stride=4 length=4
    %both:32x2 = load private %second
    %a = extract %both component=0
    %b = extract %both component=1
    %flags = ptr_offset private %v offset=16
    store private %flags, %p, %q
    %last = ptr_element private %flags, 9 stride=4 length=2
    %c:1 = load private %last
    store buffer %out, %a, %b
    store buffer %out, %c
  )",
                 "store buffer %out, %y, %z; store buffer %out, %q");
}

TEST_CASE("stores in an if meet in a phi") {
  check_promoted(R"(
    store private %v, %x
    if %p { store private %v, %y } else { %a:32 = load private %v; store buffer %out, %a }
    %b:32 = load private %v
    store buffer %out, %b
  )",
                 "%b = if %p { exit %y } else { store buffer %out, %x; exit %x }; store buffer %out, %b");
}

TEST_CASE("a loop carries only what is read before it is written") {
  check_promoted(R"(
    %temporary = ptr_offset private %v offset=4
    store private %v, %x
    loop ^l {
      %i:32 = load private %v
      store private %temporary, %i
      if %p { exit ^l }
      %t:32 = load private %temporary
      %next = iadd %t, 1
      store private %v, %next
      if %q { exit ^l }
      repeat ^l
    }
    %last:32 = load private %v
    store buffer %out, %last
  )",
                 R"(
    %last = loop ^l (%i = %x) {
      if %p { exit ^l %i }
      %next = iadd %i, 1
      if %q { exit ^l %next }
      repeat ^l %next
    }
    store buffer %out, %last
  )");
}

TEST_CASE("a variable whose address is kept in another is promoted too") {
  check_promoted(R"(
    %holder = ptr_offset private %v offset=8
    store private %holder, %out
    %kept:64 = load private %holder
    store buffer %kept, %x
  )",
                 "store buffer %out, %x");
  check_pass(variables_to_ssa, "variable @holder private size=8\n" + with_variable(R"(
    %holder = variable_ptr @holder
    store private %holder, %v
    store private %v, %x
    %kept:64 = load private %holder
    %pointer = ptr_cast private %kept
    %a:32 = load private %pointer
    store buffer %out, %a
  )"),
             with_inputs("store buffer %out, %x"));
}

TEST_CASE("only the range that a dynamic index reaches stays in memory") {
  const std::string array = R"(
    %array = ptr_offset private %v offset=4
    %last = ptr_offset private %v offset=16
    store private %last, %y
    %element = ptr_element private %array, %x stride=4 length=4
    %a:32 = load private %element
  )";
  check_pass(variables_to_ssa, with_variable(array + R"(
    %after = ptr_offset private %v offset=20
    store private %after, %z
    store private %v, %x
    %b:32 = load private %after
    %c:32 = load private %v
    store buffer %out, %a, %b, %c
  )"),
             with_variable(array + "store buffer %out, %a, %z, %x"));
}

TEST_CASE("what may be reached in another way stays in memory") {
  const char* other_ways[] = {
      "%w = select %p, %v, %v; store private %w, %y",
      "%w = ptr_element private %v, %x stride=4; store private %w, %y",
      "%w = ptr_offset private %v offset=2; store private %w, 7:16",
      "store private %v, 7:8",
      "store private volatile %v, %y",
      "store buffer %out, %v",
  };
  for (const std::string other_way : other_ways) {
    check_unchanged(variables_to_ssa, with_variable("store private %v, %x\n" + other_way +
                                                    "\n%a:32 = load private %v; store buffer %out, %a"));
  }
}

}  // namespace
}  // namespace scoria::ir
