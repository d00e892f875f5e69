// The chosen entry point, and what its execution modes say about the shader.
#pragma once

#include "spirv_to_ir/context.h"

namespace scoria::spirv {

// Instructions that refer forward, and so wait until all declarations are read.
struct EntryPointDeclarations {
  std::vector<Instruction> entry_points;
  std::vector<Instruction> execution_modes;
  Id workgroup_size = 0;  // The constant that is decorated as this built-in.
};

// Fills in Shader::info, and returns the entry point's function.
Id set_up_entry_point(Context& context, const EntryPointDeclarations& declarations);

}  // namespace scoria::spirv
