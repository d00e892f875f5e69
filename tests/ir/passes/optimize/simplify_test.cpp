// What `simplify` does to values and to control flow. tests/ir/rules checks the rules one by one.
#include "tests/ir/passes/optimize/optimize_check.h"

namespace scoria::ir {
namespace {

bool exactly(Shader& shader, Impl& impl) { return simplify(shader, impl); }
bool inexactly(Shader& shader, Impl& impl) { return simplify(shader, impl, {.inexact_rules = true}); }

TEST_CASE("constants fold, and equal values merge where one is in scope") {
  check_rewrite(exactly, R"(
    %six = imul 2, 3
    %a = fadd %x, %y
    if %p { %b = fadd exact %y, %x; %c = ixor %z, %six; store buffer %out, %b, %c }
    %d = ixor %six, %z
  )",
                R"(
    %a = fadd exact %x, %y
    if %p { %c = ixor %z, 6; store buffer %out, %a, %c }
    %d = ixor %z, 6
  )");
  check_kept(exactly, "%a:32 = load buffer %out; %b:32 = load buffer %out; %c = fsin 1.0; %d = elect; %e = elect");
}

TEST_CASE("neighbouring addresses share their base") {
  check_live_rewrite(exactly, R"(
    %above = isub %y, 1
    %row = imul %above, 100
    %right = iadd %x, 1
    %i = iadd %row, %right
    %a = imul %i, 4
    %own_row = imul %y, 100
    %j = iadd %x, %own_row
    %b = imul %j, 4
    store buffer %out, %a, %b
  )",
                     R"(
    %row = imul %y, 100
    %j = iadd %x, %row
    %base = ishl %j, 2
    %a = iadd %base, -396
    store buffer %out, %a, %base
  )");
}

TEST_CASE("inexact rules wait to be asked, and respect the float rules") {
  const char* division = "%a = fdiv %x, 5.0; store buffer %out, %a";
  const char* sum = "%a = fadd %x, 0.0; store buffer %out, %a";
  check_kept(exactly, division);
  check_rewrite(inexactly, division, "%a = fmul %x, 0.2; store buffer %out, %a");
  check_rewrite(exactly, "%a = fdiv exact %x, 4.0", "%a = fmul exact %x, 0.25");
  check_kept(inexactly, "%a = fdiv exact %x, 5.0; %b = fmul exact %x, 3.0; %c = fmul %b, 3.0; %d = fdiv %x, 3e38");
  check_kept(inexactly, "%a = fdiv %x, 41.0; %b = ffloor %a");
  check_rewrite(inexactly, sum, "store buffer %out, %x");
  check_unchanged(inexactly, "shader preserve_special_floats=32\n" + with_inputs(sum));
}

TEST_CASE("constant parts of pointers fold") {
  check_live_rewrite(exactly, R"(
    %a = ptr_element buffer %out, 5 stride=8 length=2
    %b = ptr_offset buffer %a offset=4
    %c = ptr_cast buffer %b
    %d = ptr_offset buffer %c offset=0
    store buffer %d, %x
  )",
                     "%d = ptr_offset buffer %out offset=44; store buffer %d, %x");
  const std::string variable = "variable @v private size=8\n%v = variable_ptr @v\n";
  check_pass(exactly, variable + "%a = ptr_element private %v, 5 stride=4 length=2",
             variable + "%a = ptr_offset private %v offset=4");
  check_kept(exactly, "%a = ptr_element buffer %out, -1 stride=4; %b = ptr_element buffer %out, 0x40000000 stride=4");
}

TEST_CASE("a constant condition leaves one arm, and a negated one swaps them") {
  check_rewrite(exactly, "%a = if false { exit %x } else { barrier; exit %y }; store buffer %out, %a",
                "barrier; store buffer %out, %y");
  check_rewrite(exactly, "%n = inot %p; if %n { barrier }", "%n = inot %p; if %p {} else { barrier }");
}

TEST_CASE("a phi whose operands agree goes, if that value is in scope") {
  check_rewrite(exactly, "%a = if %p { barrier; exit %x } else { exit %x }; store buffer %out, %a",
                "if %p { barrier }; store buffer %out, %x");
  check_kept(exactly, "%a = loop ^l { %b:32 = load buffer %out; if %p { exit ^l %b }; repeat ^l }");
}

TEST_CASE("a header phi that never changes goes, and so does a loop that never repeats") {
  check_rewrite(exactly, "loop ^l (%a = %x, %b = 1, %c = 2) { store buffer %out, %a, %b, %c; repeat ^l %a, %y, 2 }",
                "loop ^l (%b = 1) { store buffer %out, %x, %b, 2; repeat ^l %y }");
  check_rewrite(exactly, R"(
    %r = loop ^l (%a = %x) { store buffer %out, %a; if true { exit ^l %a }; repeat ^l %y }
    store buffer %out, %r
  )",
                "store buffer %out, %x; store buffer %out, %x");
}

TEST_CASE("an empty if becomes selects") {
  check_rewrite(exactly, "%a, %b:1 = if %p { exit %x, %q } else { exit %y, %p }; store buffer %out, %b",
                "%a = select %p, %x, %y; %b = iand %p, %q; store buffer %out, %b");
}

TEST_CASE("a loop's body moves out of the if that tests its condition") {
  const char* canonical = R"(
    loop ^l {
      if %p {} else { exit ^l }
      scope ^continue { if %q { exit ^continue }; barrier }
      repeat ^l
    }
  )";
  check_rewrite(exactly, R"(
    loop ^l {
      scope ^continue {
        if %p { if %q { exit ^continue }; barrier; exit ^continue } else { exit ^l }
        memory_barrier
      }
      repeat ^l
    }
  )",
                canonical);
  check_kept(exactly, canonical);
}

TEST_CASE("arms that leave for one place meet first") {
  const char* joined = "%a = if %p { barrier; exit %x } else { exit %y }; store buffer %out, %a";
  check_rewrite(exactly, R"(
    %a = scope ^s { if %p { barrier; exit ^s %x } else { exit ^s %y }; memory_barrier; exit ^s 0 }
    store buffer %out, %a
  )",
                joined);
  check_rewrite(exactly, "%a = scope ^s { if %p { barrier; exit ^s %x }; exit ^s %y }; store buffer %out, %a", joined);
}

TEST_CASE("an exit that lands on another goes straight there") {
  check_rewrite(exactly, R"(
    %a = scope ^outer {
      if %q { exit ^outer 1 }
      %b = scope ^inner { if %p { exit ^inner %x }; barrier; exit ^inner %y }
      exit ^outer %b
    }
  )",
                "%a = scope ^outer { if %q { exit ^outer 1 }; if %p { exit ^outer %x }; barrier; exit ^outer %y }");
}

TEST_CASE("what follows an endless loop goes, and the loop stays") {
  const char* cleared = "loop ^l { repeat ^l }";
  check_rewrite(exactly, "loop ^l { if false { exit ^l }; repeat ^l }; barrier", cleared);
  check_kept(exactly, cleared);
}

}  // namespace
}  // namespace scoria::ir
