// Source files and lines, from OpLine and from NonSemantic.Shader.DebugInfo.100.
#pragma once

#include "spirv_to_ir/context.h"

namespace scoria::spirv {

// Gives this place to the instructions that follow. `file` is a String.
void set_line(Context& context, Id file, uint32_t line, uint32_t column);
// Names the shader after this String, unless it has a name.
void name_source(Context& context, Id file);

// Takes what it can use from an OpExtInst. Returns false if the instruction is not a non-semantic one.
bool read_non_semantic(Context& context, const Instruction& instruction);

}  // namespace scoria::spirv
