// The passes that make or improve straight-line code: flatten_branches, forward_memory, share_reciprocals and
// contract_fma.
#include "tests/ir/passes/optimize/optimize_check.h"

namespace scoria::ir {
namespace {

TEST_CASE("small ifs become selects, from the inside out") {
  check_rewrite(flatten_branches, R"(
    %r = if %p {
      %a = iadd %x, 1
      %b = if %q { %c = ishl %a, 1; exit %c } else { exit %a }
      exit %b
    } else { exit %y }
    store buffer %out, %r
  )",
                R"(
    %a = iadd %x, 1; %c = ishl %a, 1; %b = select %q, %c, %a; %r = select %p, %b, %y
    store buffer %out, %r
  )");
}

TEST_CASE("short-circuit operators become logic") {
  check_rewrite(flatten_branches, "%r:1 = if %p { %a = ult %x, 4; exit %a } else { exit %p }",
                "%a = ult %x, 4; %r = iand %p, %a");
  check_live_rewrite(flatten_branches, R"(
    %a = ult %x, 4
    %not_a = uge %x, 4
    %r:1 = if %not_a { %b = ieq %y, 0; exit %b } else { exit %a }
    store buffer %out, %r
  )",
                     "%b = ieq %y, 0; %a = ult %x, 4; %r = ior %b, %a; store buffer %out, %r");
}

TEST_CASE("an if stays if its arms have effects, depend on who runs them or cost much") {
  const char* arms[] = {"barrier", "%a:32 = load buffer %out", "%a = read_first %x", "%a = fsin %x; %b = fcos %x",
                        "%a = udiv %x, %y"};
  for (const std::string arm : arms) check_kept(flatten_branches, "if %p { " + arm + " }");
}

TEST_CASE("a read-only load is speculated only from a fixed address") {
  const std::string load = "%a:32 = load buffer read_only %out";
  check_rewrite(flatten_branches, "if %p { " + load + " }", load);
  check_kept(flatten_branches, "if %p { %e = ptr_element buffer %out, %x stride=4; %a:32 = load buffer read_only %e }");
}

TEST_CASE("nested ifs merge their conditions") {
  check_rewrite(flatten_branches, "loop ^l { if %p { %a = ult %x, 4; if %a { exit ^l } }; repeat ^l }",
                "loop ^l { %a = ult %x, 4; %both = iand %p, %a; if %both { exit ^l }; repeat ^l }");
  check_live_rewrite(flatten_branches, "if %p { if %q {} else { barrier } }",
                     "%n = inot %p; %skip = ior %q, %n; if %skip {} else { barrier }");
  check_kept(flatten_branches, "if %p { if %q { barrier }; memory_barrier }");
  check_kept(flatten_branches, "if %p { if %q { barrier } } else { memory_barrier }");
}

TEST_CASE("early returns of cheap values become selects") {
  check_rewrite(flatten_branches, R"(
    %r = scope ^s { if %p { exit ^s 0 }; %a = iadd %x, 1; if %q { exit ^s %a }; exit ^s %y }
    store buffer %out, %r
  )",
                "%a = iadd %x, 1; %b = select %q, %a, %y; %r = select %p, 0, %b; store buffer %out, %r");
  check_kept(flatten_branches, "scope ^s { if %p { exit ^s }; barrier }");
}

TEST_CASE("a load reuses an earlier one, past writes to other memory") {
  const auto text = [](const std::string& middle) {
    return "variable @s shared size=4\n" + with_inputs("%s = variable_ptr @s; %a:32 = load shared %s\n" + middle);
  };
  check_pass(forward_memory, text("store buffer %out, %a; if %p { %b:32 = load shared %s; store buffer %out, %b }"),
             text("store buffer %out, %a; if %p { store buffer %out, %a }"));
}

TEST_CASE("a load stays if its memory may have changed") {
  const char* middles[] = {"barrier",
                           "memory_barrier",
                           "if %p { %next = ptr_offset buffer %out offset=4; store buffer %next, 1 }",
                           "%address = ptr_cast global 4096; store global %address, 1",
                           "%old = atomic buffer add %out, 1",
                           "%flag:32 = load buffer volatile %out",
                           "store buffer %out, 1"};
  for (const std::string middle : middles) {
    check_kept(forward_memory, "%a:32 = load buffer %out\n" + middle + "\n%b:32 = load buffer %out");
  }
  check_kept(forward_memory,
             "%a:32 = load buffer %out; loop ^l { %b:32 = load buffer %out; store buffer %out, 1; repeat ^l }");
  check_kept(forward_memory, "if %p { %a:32 = load buffer %out }; %b:32 = load buffer %out; %c:16 = load buffer %out");
}

TEST_CASE("a load takes the values that were just stored, where no bound can drop them") {
  const std::string store = "%address = ptr_cast global 4096; store global %address, %x, %y\n";
  check_live_rewrite(forward_memory, store + R"(
    %a:32 = load global %address
    %both:32x2 = load global %address
    %b = extract %both component=1
    store buffer %out, %a, %b
  )",
                     store + "store buffer %out, %x, %y");
}

TEST_CASE("three divisions by one value in one block share its reciprocal") {
  const std::string three = "%a = fdiv %x, %z; %b = fdiv %y, %z; %c = fdiv 2.0, %z";
  check_rewrite(share_reciprocals, three, "%r = fdiv 1.0, %z; %a = fmul %x, %r; %b = fmul %y, %r; %c = fmul %r, 2.0");
  check_unchanged(share_reciprocals, "shader preserve_special_floats=32\n" + with_inputs(three));
  check_kept(share_reciprocals, three + "; %i:32 = f2i %c");
  check_kept(share_reciprocals, "%a = fdiv %x, %z; %b = fdiv %y, %z; %c = fdiv exact 2.0, %z; %d = fdiv %x, %y");
  check_kept(share_reciprocals, "%a = fdiv %x, %z; %b = fdiv %y, %z; if %p { %c = fdiv 2.0, %z }");
}

TEST_CASE("products fuse into sums and differences") {
  check_rewrite(contract_fma, "%m = fmul %x, %y; %a = fadd %z, %m; %b = fsub %m, %z; %c = fsub %z, %m",
                "%a = ffma %x, %y, %z; %nz = fneg %z; %b = ffma %x, %y, %nz; %ny = fneg %y; %c = ffma %x, %ny, %z");
}

TEST_CASE("a dot product becomes a chain, and a loop-carried value waits for one operation") {
  check_rewrite(contract_fma,
                "%a = fmul %x, %x; %b = fmul %y, %y; %c = fadd %a, %b; %d = fmul %z, %z; %e = fadd %c, %d",
                "%a = fmul %x, %x; %c = ffma %y, %y, %a; %e = ffma %z, %z, %c");
  check_rewrite(contract_fma,
                "loop ^l (%s = 0) { %a = fmul %s, 0.5; %b = fmul %x, %y; %c = fadd %a, %b; repeat ^l %c }",
                "loop ^l (%s = 0) { %b = fmul %x, %y; %c = ffma %s, 0.5, %b; repeat ^l %c }");
}

TEST_CASE("a sum of products starts from what is added to it, unless that is an accumulator") {
  const std::string products = "%a = fmul %x, %x; %b = fmul %y, %y; %c = fadd %a, %b\n";
  check_rewrite(contract_fma, products + "%d = fadd %c, %z", "%a = ffma %x, %x, %z; %d = ffma %y, %y, %a");
  check_rewrite(contract_fma, products + "%d = fsub 1.0, %c",
                "%nx = fneg %x; %a = ffma %x, %nx, 1.0; %ny = fneg %y; %d = ffma %y, %ny, %a");
  check_rewrite(contract_fma, "loop ^l (%s = 0) {" + products + "%d = fadd %s, %c; repeat ^l %d }",
                "loop ^l (%s = 0) { %a = fmul %x, %x; %c = ffma %y, %y, %a; %d = fadd %s, %c; repeat ^l %d }");
}

TEST_CASE("a product stays if anything is exact, if it has another use, or at 16 bits") {
  check_kept(contract_fma, "%m = fmul exact %x, %y; %a = fadd %m, %z");
  check_kept(contract_fma, "%m = fmul %x, %y; %a = fadd exact %m, %z");
  check_kept(contract_fma, "%m = fmul %x, %y; %a = fadd %m, %z; store buffer %out, %m");
  check_kept(contract_fma, "%m = fmul %x, %y; %a = fsub %m, %m");
  check_kept(contract_fma, "%h:16 = f2f %x; %m = fmul %h, %h; %a = fadd %m, %h");
}

}  // namespace
}  // namespace scoria::ir
