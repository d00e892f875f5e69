// The compiler's entry point: from lowered IR to Xe-LP machine code, as backend_intel/abi.h describes both.
#pragma once

#include "codegen/binary.h"
#include "ir/passes/lowering_options.h"
#include "ir/passes/pass_runner.h"

namespace scoria::intel {

// A compute shader with any other subgroup size has required it, and gets that width.
inline constexpr uint32_t default_subgroup_size = 32;

struct CompileOptions {
  uint32_t width = 0;              // Of a shader that is free to have any. 0 is the widest that does not spill.
  uint32_t lane_registers = 128;   // The most values that each lane holds before it spills. At least 12.
  uint32_t scalar_registers = 40;  // The most whole registers for uniform values, before those go to the lanes.
};

ir::LoweringOptions lowering_options();

// It changes the shader by passes of its own.
codegen::Binary compile(ir::Shader& shader, ir::PassRunner& passes, CompileOptions options = {});

}  // namespace scoria::intel
