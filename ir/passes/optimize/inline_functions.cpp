// Inlines from the entry point downwards, so that each instruction of the result is copied or moved once.
#include <algorithm>

#include "ir/limits.h"
#include "ir/passes/optimize/clone.h"
#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/restructure.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

struct CallSite {
  uint32_t callee = 0;
  uint32_t depth = 0;
};

// What the call graph says of one function. Depths count constructs.
struct Summary {
  std::vector<CallSite> calls;
  uint64_t size = 0;
  uint32_t depth = 0;
  uint32_t uncounted_calls = 0;  // To it, from the functions that the entry point reaches.
  uint64_t copies = 0;           // In the result,
  uint32_t deepest_copy = 0;     // and how deep they start at most.
};

void summarize(const Block& block, uint32_t depth, Summary& summary) {
  summary.depth = std::max(summary.depth, depth);
  for (const Instr& instr : block.instrs()) {
    ++summary.size;
    if (instr.op == Op::call) summary.calls.push_back({instr.get(Imm::function), depth});
    if (const Construct* construct = instr.as_construct()) {
      for (const Block& arm : construct->blocks()) summarize(arm, depth + 1, summary);
    }
  }
}

std::vector<Summary> summarize_reachable(const Shader& shader) {
  std::vector<Summary> summaries(shader.functions.size());
  std::vector<uint32_t> found = {shader.entry_point};
  for (size_t i = 0; i < found.size(); ++i) {
    Summary& summary = summaries[found[i]];
    summarize(shader.functions[found[i]].impl.body, 0, summary);
    for (const CallSite& call : summary.calls) {
      if (summaries[call.callee].uncounted_calls++ == 0 && call.callee != shader.entry_point) {
        found.push_back(call.callee);
      }
    }
  }
  return summaries;
}

// Visits callers before their callees, and so meets a limit before any count can overflow.
void count_copies(const Shader& shader, std::vector<Summary>& summaries) {
  std::vector<uint32_t> ready;
  if (summaries[shader.entry_point].uncounted_calls == 0) ready.push_back(shader.entry_point);
  summaries[shader.entry_point].copies = 1;
  uint64_t size = 0;
  for (size_t i = 0; i < ready.size(); ++i) {
    const Summary& caller = summaries[ready[i]];
    size += caller.copies * caller.size;
    if (size > limits::instructions) {
      fail(ErrorKind::over_limit, "inlining would give more than {} instructions", limits::instructions);
    }
    if (caller.deepest_copy + caller.depth > limits::nesting_depth) {
      fail(ErrorKind::over_limit, "inlining would nest control flow more than {} deep", limits::nesting_depth);
    }
    for (const CallSite& call : caller.calls) {
      Summary& callee = summaries[call.callee];
      callee.copies += caller.copies;
      callee.deepest_copy = std::max(callee.deepest_copy, caller.deepest_copy + call.depth);
      if (--callee.uncounted_calls == 0) ready.push_back(call.callee);
    }
  }
  if (std::ranges::any_of(summaries, &Summary::uncounted_calls)) {
    fail(ErrorKind::invalid_input, "a function calls itself, directly or through others");
  }
}

class Inliner {
 public:
  explicit Inliner(Shader& shader) : shader_(shader), summaries_(summarize_reachable(shader)), cloner_(shader) {
    count_copies(shader, summaries_);
  }

  void inline_calls(Block& block) {
    for (Instr* instr = block.first; instr;) {
      if (instr->op == Op::call) {
        instr = inline_call(*instr);
        continue;
      }
      if (Construct* construct = instr->as_construct()) {
        for (Block& arm : construct->blocks()) inline_calls(arm);
      }
      instr = instr->next;
    }
  }

 private:
  // Returns the instruction that now stands where the call did.
  Instr* inline_call(Instr& call) {
    const uint32_t function = call.get(Imm::function);
    const Impl& callee = shader_.functions[function].impl;
    const Cursor cursor = Cursor::after(call);
    if (--summaries_[function].copies == 0) {
      for (const Use& argument : call.operands) rewrite_uses(*callee.parameters[argument.index()], argument.def());
      move_range(callee.body.first, callee.body.last, cursor);
    } else {
      for (const Use& argument : call.operands)
        cloner_.substitute(*callee.parameters[argument.index()], argument.def());
      cloner_.clone(callee.body.first, callee.body.last, cursor);
    }
    Instr* first = call.next;
    remove(call);
    return first;
  }

  Shader& shader_;
  std::vector<Summary> summaries_;
  Cloner cloner_;
};

}  // namespace

bool inline_functions(Shader& shader) {
  Function& entry = shader.functions[shader.entry_point];
  Inliner(shader).inline_calls(entry.impl.body);
  bool changed = false;
  for (Function& function : shader.functions) {
    if (&function == &entry || function.removed) continue;
    remove_range(function.impl.body.first, nullptr);
    function.removed = changed = true;
  }
  return changed;
}

}  // namespace scoria::ir
