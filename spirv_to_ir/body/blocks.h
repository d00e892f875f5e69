// The blocks of a function, and their straight-line code.
//
// Each OpPhi is a private variable. A block stores to it just before its branch, whichever way that then goes, since
// only the phi reads it and every way there stores to it.
#pragma once

#include "spirv_to_ir/context.h"

namespace scoria::spirv {

struct Case;

struct PhiInput {
  uint32_t offset = 0;  // Of the OpPhi.
  const Pointer* variable = nullptr;
  Id value = 0;
  const PhiInput* next = nullptr;
};

struct Block {
  Id id = 0;
  uint32_t offset = 0;  // Of what follows its label.
  bool is_loop_header = false;
  const PhiInput* phi_inputs = nullptr;  // What it gives to its successors.

  // The state of control_flow.cpp.
  bool translated = false;
  ir::Construct* exits = nullptr;  // The open construct that a branch here leaves.
  unsigned exit_depth = 0;
  Case* starts = nullptr;  // The case of an open switch that begins here.
};

struct BlockEnd {
  Instruction merge;  // OpNop if there is none.
  Instruction branch;
};

// Defines the labels of the function whose first label is at `offset`, and returns that block.
Block& find_blocks(Context& context, uint32_t offset);
// Translates all but the instructions that it returns.
BlockEnd translate_instructions(Context& context, Block& block);

}  // namespace scoria::spirv
