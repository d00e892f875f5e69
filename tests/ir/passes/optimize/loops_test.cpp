// hoist_invariants and unroll_loops, and the whole of `optimize` on a loop.
#include <fmt/core.h>

#include "ir/walk.h"
#include "tests/ir/passes/optimize/optimize_check.h"

namespace scoria::ir {
namespace {

bool unroll_and_fold(Shader& shader, Impl& impl) { return unroll_loops(shader, impl) && simplify(shader, impl); }

// `count` lines, with {0} standing for the line's number and {1} for the next one's.
std::string repeated(int count, std::string_view line) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(line), i, i + 1) + '\n';
  return text;
}

int count_in_loops_after_hoisting(const std::string& text, Op op) {
  const auto shader = parse_valid(with_inputs(text));
  hoist_invariants(*shader, get_entrypoint(*shader));
  int count = 0;
  for_each_instr(get_entrypoint(*shader).body,
                 [&](const Instr& instr) { count += instr.op == op && instr.block->parent; });
  return count;
}

std::string counted_loop(std::string_view count, std::string_view body) {
  return fmt::format("loop ^l (%i = 0) {{ %more = ult %i, {}; if %more {{}} else {{ exit ^l }}\n{}\n", count, body) +
         "%next = iadd %i, 1; repeat ^l %next }\n";
}

TEST_CASE("a chain moves to the outermost loop in which it is invariant") {
  check_rewrite(hoist_invariants, R"(
    loop ^outer (%i = 0) {
      loop ^inner (%j = 0) {
        %pair:32x2 = load buffer read_only %out
        %a = extract %pair component=1
        %b = iadd %a, %i
        %c = iadd %b, %j
        if %p { exit ^inner }
        repeat ^inner %c
      }
      repeat ^outer 1
    }
  )",
                R"(
    %pair:32x2 = load buffer read_only %out
    %a = extract %pair component=1
    loop ^outer (%i = 0) {
      %b = iadd %a, %i
      loop ^inner (%j = 0) { %c = iadd %b, %j; if %p { exit ^inner }; repeat ^inner %c }
      repeat ^outer 1
    }
  )");
}

TEST_CASE("equal values that are hoisted from different arms merge") {
  check_rewrite(hoist_invariants, R"(loop ^l {
    if %p { %a = fadd %x, %y; store buffer %out, %a } else { %b = fadd exact %x, %y; store buffer %out, %b }
    repeat ^l
  })",
                R"(%a = fadd exact %x, %y
    loop ^l { if %p { store buffer %out, %a } else { store buffer %out, %a }; repeat ^l })");
}

TEST_CASE("what may change, fault or depend on who runs it stays in its loop") {
  check_kept(hoist_invariants, R"(
    %address = ptr_cast global 4096
    loop ^l {
      %a:32 = load buffer %out
      %b:32 = load global read_only %address
      %c = read_first %x
      %d = if %p { exit 1 } else { exit 2 }
      %e = iadd %d, 1
      repeat ^l
    }
  )");
}

TEST_CASE("hoisting bounds the values that it keeps live, but not the length of a chain") {
  const std::string many = repeated(500, "%a{0} = ixor %x, {1}; store buffer %out, %a{0}");
  const int left = count_in_loops_after_hoisting("loop ^l {\n" + many + "repeat ^l }", Op::ixor);
  CHECK(left >= 400);
  CHECK(left <= 450);
  const std::string chain = "%a0 = fsin %x\n" + repeated(500, "%a{1} = fsin %a{0}") + "store buffer %out, %a500\n";
  CHECK(count_in_loops_after_hoisting("loop ^l {\n" + chain + "repeat ^l }", Op::fsin) == 0);
  CHECK(count_in_loops_after_hoisting("loop ^l { if %p {\n" + chain + "}; repeat ^l }", Op::fsin) > 450);
}

TEST_CASE("a loop unrolls if its test comes out of constants") {
  check_live_rewrite(unroll_and_fold, R"(
    %sum = loop ^l (%s = 4, %a = %x) {
      %more = ine %s, 0
      if %more {} else { exit ^l %a }
      barrier
      %b = fmul %a, %s
      %half = ushr %s, 1
      repeat ^l %half, %b
    }
    store buffer %out, %sum
  )",
                     R"(
    barrier; %a = fmul %x, 0x4
    barrier; %b = fmul %a, 0x2
    barrier; %c = fmul %b, 0x1
    store buffer %out, %c
  )");
}

TEST_CASE("an unrolled loop keeps its other exits") {
  check_live_rewrite(unroll_and_fold, counted_loop("2", "%found = ieq %x, %i; if %found { exit ^l }; barrier"), R"(
    %a = ieq %x, 0
    scope ^l { if %a { exit ^l }; barrier; %b = ieq %x, 1; if %b { exit ^l }; barrier }
  )");
  check_live_rewrite(unroll_and_fold, counted_loop("0", "barrier"), "");
}

TEST_CASE("header phis that swap take their values together") {
  check_live_rewrite(unroll_and_fold, R"(loop ^l (%a = 0, %b = 1) {
    store buffer %out, %a, %b
    %done = ieq %a, 1
    if %done { exit ^l }
    repeat ^l %b, %a
  })",
                     "store buffer %out, 0, 1; store buffer %out, 1, 0");
}

TEST_CASE("a loop stays if its count is unknown or large, or its copies would be") {
  check_kept(unroll_loops, counted_loop("%x", "barrier"));
  check_kept(unroll_loops, counted_loop("1000", "barrier"));
  check_kept(unroll_loops, counted_loop("8", repeated(60, "barrier")));
  check_kept(unroll_loops, "loop ^l (%i = 0) { %done = ieq %i, 1; if %p { if %done { exit ^l } }; repeat ^l 1 }");
}

TEST_CASE("optimize takes an array out of memory by unrolling its loop") {
  const auto whole = [](Shader& shader, Impl& impl) {
    PassRunner runner;
    return optimize(shader, impl, runner);
  };
  const std::string array = "variable @v private size=32\n" + with_inputs("%v = variable_ptr @v\n");
  const std::string fill =
      "%e = ptr_element private %v, %i stride=4 length=8; %a = fmul %x, %i; store private %e, %a\n";
  const char* use = "%last = ptr_offset private %v offset=28; %b:32 = load private %last; %c = fadd %b, %x\n";
  check_pass(whole, array + counted_loop("8", fill + repeated(60, "barrier")) + use + "store buffer %out, %c",
             "%x = system_value global_invocation_id; %out = buffer_ptr 0\n" + repeated(480, "barrier") +
                 "%c = ffma %x, 0x7, %x; store buffer %out, %c");
  check_unchanged(whole, "%out = buffer_ptr 0; store buffer %out, 1");
}

}  // namespace
}  // namespace scoria::ir
