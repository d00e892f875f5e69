// Makes the two functions of fixed_function/stages/abi.h from shaders that run on an emulator. Their routines
// stand for the hardware's fixed function, and like the others are compiled when they are first needed.
#pragma once

#include "codegen/emulation.h"
#include "engine/routines.h"
#include "fixed_function/stages/state.h"

namespace scoria::engine {

std::unique_ptr<codegen::Executable> make_vertex_function(std::unique_ptr<const codegen::EmulatedShader> shader,
                                                          const fixed_function::VertexState& state,
                                                          const fixed_function::StageInterface& interface,
                                                          Routines& routines);

std::unique_ptr<codegen::Executable> make_fragment_function(std::unique_ptr<const codegen::EmulatedShader> shader,
                                                            const fixed_function::FragmentState& state,
                                                            const fixed_function::StageInterface& interface,
                                                            Routines& routines);

}  // namespace scoria::engine
