// Branches, loops, switches, phis and calls.
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

Example loops() {
  const Spirv spirv = glsl(R"(
    uint find(uint wanted) {
      for (uint i = 0; i < 4; ++i) {
        for (uint j = 0; ; ++j) {
          if (j > i) break;
          if (j == 1) continue;
          if (i * 10 + j == wanted) return i + j;
        }
      }
      return 99;
    }
    void main() {
      put(find(u(0))); put(find(u(1)));
      uint n = u(2);
      do { if (n == 4) continue; put(n); } while (--n > 2);
      while (true) { if (++n > 5) return; put(n); }
    })");
  return {"loops break, continue and return from any depth", spirv, {32, 21, 5}, {5, 99, 5, 3, 3, 4, 5}};
}

Example switches() {
  const Spirv spirv = glsl(R"(
    uint middle(int x) {
      uint r = 0;
      switch (x) { case 0: r += 1; case -1: r += 2; default: r += 4; case 3: case 4: r += 8; break; case 5: r += 16; }
      return r;
    }
    uint first(int x) {
      uint r = 0;
      switch (x) { default: r += 1; case 1: r += 2; if (r == 3) break; case 2: r += 4; break; case 3: return 77; }
      return r;
    }
    void main() { put(middle(s(id))); put(first(s(id))); })",
                           8);
  return {"a switch falls through, wherever its default is",
          spirv,
          {0, -1, 1, 2, 3, 4, 5, 6},
          {15, 14, 12, 12, 8, 8, 16, 12, 3, 3, 6, 4, 77, 3, 3, 3}};
}

Example switch_in_loop() {
  const Spirv spirv = glsl(R"(
    void main() {
      for (uint i = 0; i < 5; ++i) {
        switch (u(i)) {
          case 1: continue;
          case 2: switch (i) { case 2: put(20); break; default: put(21); continue; }
          case 3: put(30); break;
        }
        put(i);
      }
    })");
  return {"a case may continue a loop, and hold another switch", spirv, {0, 1, 2, 2, 3}, {0, 20, 30, 2, 21, 30, 4}};
}

Example short_circuits() {
  const Spirv spirv = glsl(R"(
    bool note(uint x) { put(x); return x > 1; }
    void main() { put(note(u(0)) && note(u(1))); put(note(u(0)) || note(u(1)) ? note(7) : note(8)); })");
  return {"an operand that is not needed has no effect", spirv, {1, 2}, {1, 0, 1, 2, 7, 1}};
}

Example calls() {
  const Spirv spirv = glsl(R"(
    struct Pair { vec2 v; bool flag; int list[2]; };
    Pair flip(Pair p, inout int total, out vec3 last) {
      total += p.list[1];
      last = p.v.yxy;
      if (p.flag) return Pair(p.v.yx, false, int[](p.list[1], p.list[0]));
      return p;
    }
    float sum(const mat2 m) { return m[0][0] + m[1][0] * 10; }
    void main() {
      int total = 1;
      vec3 last;
      Pair p = flip(flip(Pair(vec2(f(0), 2), true, int[](s(1), 4)), total, last), total, last);
      put(p.v); put(p.flag); put(p.list[0]); put(total); put(last); put(sum(mat2(p.v, p.v.yx)));
    })");
  return {"functions take and return composites, and write through parameters",
          spirv,
          {1.F, 3},
          {2.F, 1.F, 0, 4, 8, 1.F, 2.F, 1.F, 12.F}};
}

Example single_block_loop() {
  const Spirv spirv = assembly({.main = R"(
    OpBranch %loop
    %loop = OpLabel
    %a = OpPhi %uint %u0 %entry %b %loop
    %b = OpPhi %uint %u1 %entry %a %loop
    %i = OpPhi %uint %0u %entry %next %loop
    %next = OpIAdd %uint %i %1u
    %more = OpULessThan %bool %next %u2
    OpLoopMerge %done %loop None
    OpBranchConditional %more %loop %done
    %done = OpLabel
    %call_a = OpFunctionCall %void %put %a
    %call_b = OpFunctionCall %void %put %b
    %call_i = OpFunctionCall %void %put %i
    %call_next = OpFunctionCall %void %put %next
    OpReturn)"});
  return {"phis swap in parallel in a loop of one block, whose values outlive it", spirv, {10, 20, 4}, {20, 10, 3, 4}};
}

Example continue_construct() {
  const Spirv spirv = assembly({.main = R"(
    OpBranch %header
    %header = OpLabel
    %i = OpPhi %uint %0u %entry %next %back
    OpLoopMerge %done %continue None
    OpBranch %body
    %body = OpLabel
    %next = OpIAdd %uint %i %1u
    %skip = OpIEqual %bool %i %1u
    OpBranchConditional %skip %continue %work
    %work = OpLabel
    %call_i = OpFunctionCall %void %put %i
    OpBranch %continue
    %continue = OpLabel
    OpSelectionMerge %back None
    OpBranchConditional %skip %note %back
    %note = OpLabel
    %call_9u = OpFunctionCall %void %put %9u
    OpBranch %back
    %back = OpLabel
    %last = OpIEqual %bool %next %u0
    OpBranchConditional %last %done %header
    %done = OpLabel
    %call_next = OpFunctionCall %void %put %next
    OpReturn)"});
  return {"a continue construct branches, and uses values of the loop's body", spirv, {3}, {0, 9, 2, 3}};
}

Example early_merge() {
  const Spirv spirv = assembly({.main = R"(
    %first = OpIEqual %bool %u0 %1u
    %second = OpIEqual %bool %u1 %1u
    OpSelectionMerge %merge None
    OpBranchConditional %first %then %else
    %merge = OpLabel
    %chosen = OpPhi %uint %5u %then %6u %rest %7u %else
    %call_chosen = OpFunctionCall %void %put %chosen
    OpSelectionMerge %end None
    OpBranchConditional %first %same %same
    %same = OpLabel
    %sum = OpIAdd %uint %chosen %chosen
    OpBranchConditional %second %end %end
    %end = OpLabel
    %call_sum = OpFunctionCall %void %put %sum
    OpReturn
    %else = OpLabel
    OpBranch %merge
    %then = OpLabel
    OpBranchConditional %second %merge %rest
    %rest = OpLabel
    OpBranch %merge)"});
  return {"a branch leaves a selection early, with blocks in an unusual order", spirv, {1, 1}, {5, 10}};
}

Example unreachable() {
  const Spirv spirv = assembly({.main = R"(
    OpBranch %header
    %header = OpLabel
    OpLoopMerge %never %continue None
    OpBranch %body
    %body = OpLabel
    %test = OpIEqual %bool %u0 %1u
    OpSelectionMerge %neither None
    OpBranchConditional %test %one %other
    %one = OpLabel
    %call_4u = OpFunctionCall %void %put %4u
    OpReturn
    %other = OpLabel
    OpReturn
    %neither = OpLabel
    OpUnreachable
    %continue = OpLabel
    OpBranch %header
    %never = OpLabel
    OpUnreachable
    %orphan = OpLabel
    %call_5u = OpFunctionCall %void %put %5u
    OpReturn)"});
  return {"merge blocks and continue targets may be unreachable", spirv, {1}, {4}};
}

Example wide_switch() {
  const Spirv spirv = assembly({.main = R"(
    %halves = OpCompositeConstruct %uvec2 %u0 %u1
    %selector = OpBitcast %ulong %halves
    OpSelectionMerge %merge None
    OpSwitch %selector %merge 5 %low 0x100000005 %high 7 %after 8 %merge
    %low = OpLabel
    OpBranch %merge
    %high = OpLabel
    OpBranch %after
    %after = OpLabel
    %from = OpPhi %uint %2u %high %3u %entry
    OpBranch %merge
    %merge = OpLabel
    %result = OpPhi %uint %0u %entry %1u %low %from %after
    %call_result = OpFunctionCall %void %put %result
    OpReturn)"});
  return {"a 64-bit selector is compared whole, and phis follow a fall-through", spirv, {5, 1}, {2}};
}

Example breakable_block() {
  const Spirv spirv = assembly({.main = R"(
    OpSelectionMerge %merge None
    OpSwitch %0u %body
    %body = OpLabel
    %double = OpIAdd %uint %u0 %u0
    %test = OpULessThan %bool %double %9u
    OpSelectionMerge %rest None
    OpBranchConditional %test %merge %rest
    %rest = OpLabel
    %call_1u = OpFunctionCall %void %put %1u
    OpBranch %merge
    %merge = OpLabel
    %call_double = OpFunctionCall %void %put %double
    OpReturn)"});
  return {"a switch with only a default is a block that can be left", spirv, {4}, {8}};
}

}  // namespace

std::vector<Example> control_flow_examples() {
  return {loops(),       switches(),          switch_in_loop(),     short_circuits(),
          calls(),       single_block_loop(), continue_construct(), early_merge(),
          unreachable(), wide_switch(),       breakable_block()};
}

}  // namespace scoria::spirv
