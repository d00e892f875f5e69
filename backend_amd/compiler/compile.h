// The compiler's entry point: from lowered IR to gfx1100 machine code, as backend_amd/abi.h describes both.
#pragma once

#include "codegen/binary.h"
#include "ir/passes/lowering_options.h"
#include "ir/passes/pass_runner.h"

namespace scoria::amd {

// The most registers that a shader may take before it spills. A large workgroup lowers the limit further.
struct RegisterLimits {
  uint32_t sgprs = 106;
  uint32_t vgprs = 256;
};

ir::LoweringOptions lowering_options();

// The wave size is the shader's subgroup size, 32 or 64. It changes the shader by passes of its own.
codegen::Binary compile(ir::Shader& shader, ir::PassRunner& passes, RegisterLimits limits = {});

}  // namespace scoria::amd
