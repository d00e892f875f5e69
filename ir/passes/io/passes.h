// The passes on a shader's inputs and outputs while they are still variables. Each takes the inlined entry point,
// returns whether it changed anything, and does not look at the code of a shader that gives it no work.
#pragma once

#include "ir/ir.h"

namespace scoria::ir {

// Marks exact the float arithmetic that an invariant output depends on: through values, through variables, and through
// the conditions that choose between them. Two shaders with the same code for that output then give the same bits.
bool propagate_invariant(Shader& shader, Impl& impl);

struct IoToTemporariesOptions {
  bool outputs = false;
  bool inputs = false;
};

// Makes the code use a private copy of each chosen variable. Inputs are copied at entry. The scalars of outputs that
// the code may write are copied before each return, or in a geometry shader before each emit. A tessellation control
// shader is left alone, since its invocations share their outputs.
bool lower_io_to_temporaries(Shader& shader, Impl& impl, IoToTemporariesOptions options);

// Removes the input and output variables, and leaves the loads and stores of single words in slots. Needs
// lower_io_to_temporaries for outputs and lower_system_values, and no optimisation. Each output word that the shader
// may write is then stored once, at the end of the body or just before each emit. A tessellation control shader's
// accesses stay where they are. Sets info.clip_distances and info.cull_distances.
bool lower_io_to_slots(Shader& shader, Impl& impl);

}  // namespace scoria::ir
