// Variables. One outside functions is created when it is first used, so those of other entry points cost nothing
// and may be of kinds that are not supported.
#pragma once

#include "spirv_to_ir/memory/pointer.h"

namespace scoria::spirv {

uint32_t add_variable(Context& context, ir::Variable variable);
// An unnamed private variable.
Pointer temporary(Context& context, const Type& type);

// OpVariable, outside and inside a function.
void declare_global(Context& context, const Instruction& instruction);
void declare_local(Context& context, const Instruction& instruction);
// Turns a global's Object into a pointer.
void create_global(Context& context, Id id);

// Puts the initialisers of the globals and constant tables that were used at the start of the entry point.
void emit_initializers(Context& context);

}  // namespace scoria::spirv
