// The shape of most passes: look at each instruction in order, with a builder ready just before it.
#pragma once

#include "ir/builder.h"
#include "ir/walk.h"

namespace scoria::ir {

// `change(Builder&, Instr&)` returns whether it changed anything. It may remove the instruction, unless that is a
// construct. What it builds is not visited.
template <typename Change>
bool rewrite_each(Shader& shader, Impl& impl, Change&& change) {
  Builder b(shader, Cursor::at_start(impl.body));
  bool changed = false;
  for_each_instr(impl.body, [&](Instr& instr) {
    b.advance_to_replace(instr);
    changed |= change(b, instr);
  });
  return changed;
}

// `lower(Builder&, Instr&)` returns the value that takes the instruction's place, or null to keep it.
template <typename Lower>
bool replace_each(Shader& shader, Impl& impl, Lower&& lower) {
  return rewrite_each(shader, impl, [&](Builder& b, Instr& instr) {
    Value replacement = lower(b, instr);
    if (!replacement || replacement == &instr) return false;
    replace(instr, replacement);
    return true;
  });
}

}  // namespace scoria::ir
